import { clamp, lerp, wrap } from "../../src/math/scalar.ts";

/** A square of numbers, row by row. */
export interface Field {
  readonly size: number;
  readonly values: Float32Array;
}

export function makeField(
  size: number,
  valueAt: (x: number, y: number, index: number) => number,
): Field {
  const values = new Float32Array(size * size);
  for (let y = 0, index = 0; y < size; y++) {
    for (let x = 0; x < size; x++, index++) {
      values[index] = valueAt(x, y, index);
    }
  }
  return { size, values };
}

/** The value between samples; beyond the border, the border's. */
export function sample({ size, values }: Field, x: number, y: number): number {
  x = clamp(x, 0, size - 1);
  y = clamp(y, 0, size - 1);
  const i = Math.min(Math.floor(x), size - 2), j = Math.min(Math.floor(y), size - 2);
  const at = j * size + i;
  return lerp(
    lerp(values[at], values[at + 1], x - i),
    lerp(values[at + size], values[at + size + 1], x - i),
    y - j,
  );
}

/** The sample at whole (x, y) of a field that repeats. */
export function tiled({ size, values }: Field, x: number, y: number): number {
  return values[wrap(y, size) * size + wrap(x, size)];
}

/** A nearly Gaussian blur with a deviation of about `radius`: three box blurs each way. */
export function blur(field: Field, radius: number, edge: "clamp" | "tile"): Field {
  const { size } = field;
  const inside = (x: number): number => edge === "tile" ? wrap(x, size) : clamp(x, 0, size - 1);
  let from = field.values.slice(), to = from.slice();
  for (let pass = 0; pass < 6; pass++) {
    // Each pass writes its rows as columns, so the next runs the other way.
    for (let y = 0; y < size; y++) {
      let sum = 0;
      for (let x = -radius; x <= radius; x++) sum += from[y * size + inside(x)];
      for (let x = 0; x < size; x++) {
        to[x * size + y] = sum / (2 * radius + 1);
        sum += from[y * size + inside(x + radius + 1)] - from[y * size + inside(x - radius)];
      }
    }
    [from, to] = [to, from];
  }
  return { size, values: from };
}

/** What is left of a tiling field without its features wider than about four times `radius`. */
export function highPass(field: Field, radius: number): Field {
  const broad = blur(field, radius, "tile").values;
  return makeField(field.size, (_x, _y, at) => field.values[at] - broad[at]);
}

/** Grey levels with mean 128 and about the given deviation; extremes ease into the range. */
export function toGrey({ values }: Field, deviation: number): Uint8Array {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
  const gain = deviation / Math.sqrt(variance);
  const eased = values.map((value) => 127 * Math.tanh((value - mean) * gain / 127));
  const bias = eased.reduce((sum, value) => sum + value, 0) / values.length;
  return Uint8Array.from(eased, (value) => clamp(Math.round(128 + value - bias), 0, 255));
}
