// The layer that lays a placed picture on the ground.
import type { Image } from "../../core/grid.ts";
import type { PlacedPicture } from "../../core/layers.ts";
import { clamp, length, wrap } from "../../math/scalar.ts";
import { mix, TO_LINEAR } from "../../raster/sampling/colour.ts";
import type { SurfaceRow } from "./surface_row.ts";

/** The bilinear colour at (x, y), in pixels from the outer corner. */
function sample({ width, height }: Image, pixels: Int32Array, x: number, y: number): number {
  const u = clamp(x - 0.5, 0, width - 1), v = clamp(y - 0.5, 0, height - 1);
  const left = u | 0, top = v | 0, at = top * width + left, across = (u - left) * 256 | 0;
  const right = left + 1 < width ? 1 : 0, below = top + 1 < height ? width : 0;
  const upper = mix(pixels[at], pixels[at + right], across);
  const lower = mix(pixels[at + below], pixels[at + below + right], across);
  return mix(upper, lower, (v - top) * 256 | 0);
}

export function paintDrape(picture: PlacedPicture, opacity: number, row: SurfaceRow): void {
  const { levels, period, crisp, lattice: { west, east, north, south, steps, points } } = picture;
  const down = (row.row - north) / (south - north) * steps, perCol = steps / (east - west);
  if (!(down >= 0 && down <= steps)) return;
  const line = Math.min(down | 0, steps - 1), pitch = 2 * (steps + 1), [{ width, height }] = levels;
  const along = (at: number): number =>
    points[at] + (points[at + pitch] - points[at]) * (down - line);

  // Between two points of the lattice, the row is a straight line through the picture.
  for (let step = 0; step < steps; step++) {
    const texelAt = (point: number): number => (west + point / perCol - row.col) / row.colGap;
    const start = texelAt(step), end = texelAt(step + 1);
    const first = Math.max(Math.ceil(start), 0), last = Math.min(Math.ceil(end), row.length);
    if (first >= last) continue;
    const at = line * pitch + 2 * step, fromX = along(at), fromY = along(at + 1);
    const perX = (along(at + 2) - fromX) / (end - start);
    const perY = (along(at + 3) - fromY) / (end - start);
    const level = Math.min(31 - Math.clz32(length(perX, perY) | 1), levels.length - 1);
    const image = levels[level], shrink = 1 / (1 << level), { data } = image;
    const pixels = new Int32Array(data.buffer, data.byteOffset, data.length / 4);
    for (let texel = first; texel < last; texel++) {
      const onward = fromX + (texel - start) * perX, y = fromY + (texel - start) * perY;
      const x = period && onward === onward ? wrap(onward, period) : onward;
      if (!(x >= 0 && x < width && y >= 0 && y < height)) continue;
      const colour = crisp && level === 0
        ? pixels[(y | 0) * width + (x | 0)]
        : sample(image, pixels, x * shrink, y * shrink);
      const alpha = colour >>> 24, gain = 255 / alpha;
      if (alpha === 0) continue;
      row.tint(
        texel,
        TO_LINEAR[Math.min((colour & 255) * gain + 0.5 | 0, 255)],
        TO_LINEAR[Math.min((colour >> 8 & 255) * gain + 0.5 | 0, 255)],
        TO_LINEAR[Math.min((colour >> 16 & 255) * gain + 0.5 | 0, 255)],
        opacity * alpha / 255,
      );
    }
  }
}
