/** A picture whose pixel (x, y) is `colourAt(x, y)`. */
export function paint({ width, height }, colourAt) {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      data.set(colourAt(x, y), (y * width + x) * 4);
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

export function seeded(seed) {
  return () => (seed = Math.imul(seed, 1664525) + 1013904223 >>> 0) / 2 ** 32;
}

/** A smooth sky over grainy ground that slides with `frame`, reaching black and white. */
export function scenery(size, frame) {
  const random = seeded(frame + 1);
  return paint(size, (x, y) => {
    const wave = Math.sin((x + frame) / 5);
    if (y < size.height / 2 + wave * 3) {
      return [90 + y + frame / 4, 140 + y, 250 + y];
    }
    const grain = random() * 24;
    return [40 + wave * 60 + grain, 120 + wave * 30 + grain, grain - 8];
  });
}
