/** Whether the sample at (i, j) stands above its neighbours within the grid. */
function isSummit(values: Float32Array, width: number, i: number, j: number): boolean {
  const height = values.length / width, top = values[j * width + i];
  let level = 0;
  for (let row = Math.max(j - 1, 0); row <= Math.min(j + 1, height - 1); row++) {
    for (let col = Math.max(i - 1, 0); col <= Math.min(i + 1, width - 1); col++) {
      const value = values[row * width + col];
      if (value > top) return false;
      if (value === top) level++;
    }
  }
  // The top of a hill in whole metres may be two samples wide. Three in a row are a terrace's edge.
  return level <= 2;
}

/**
 * Halves a grid of even sides. Each sample is the mean of the four below it that have data, so
 * slopes and valleys stay where they are, except that a summit keeps its full height.
 */
export function reduce(values: Float32Array, width: number): Float32Array {
  const result = new Float32Array(values.length / 4), height = values.length / width;
  for (let j = 0, to = 0; j < height; j += 2) {
    for (let i = 0; i < width; i += 2, to++) {
      let sum = 0, count = 0, top = -Infinity, highest = 0;
      for (let corner = 0; corner < 4; corner++) {
        const value = values[(j + (corner >> 1)) * width + i + (corner & 1)];
        if (value !== value) continue;
        sum += value;
        count++;
        if (value > top) {
          top = value;
          highest = corner;
        }
      }
      const summit = count > 1 && isSummit(values, width, i + (highest & 1), j + (highest >> 1));
      result[to] = summit ? top : sum / count;
    }
  }
  return result;
}
