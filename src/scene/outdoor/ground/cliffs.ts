// Rock is textured from above. A cliff would smear that, so there it fades into textures that are
// laid on from the sides: triplanar mapping, with weights that hold for a span.
import { clamp, length, smoothstep } from "../../../math/scalar.ts";
import { bilinear, type Terrain } from "../../../terrain/terrain.ts";

/**
 * The sides start to show at this slope where one cell fills the picture, and at this where a span
 * is a cell wide: from there, rock that is stretched downhill looks like gullies.
 */
const NEAR_STEEP = 0.95, FAR_STEEP = 1.45;
/** They have taken over at this many times that slope. */
const SHEER = 1.3;
/** Where the nearest samples show less than this share of it, it isn't worked out between them. */
const GENTLE = 0.88;
/** One side gives way to the other within this share of the way to each side of the diagonal. */
const CORNER = 0.14;
/** The slope is taken over at most this many samples. */
const WIDEST = 25;

/** Where a span lies, and how wide it is, in samples. */
export const CLIFF_SPAN: Float64Array = new Float64Array(3);
const SPAN = CLIFF_SPAN, I = 0, J = 1, WIDTH = 2;

function steep(): number {
  return NEAR_STEEP + (FAR_STEEP - NEAR_STEEP) * (SPAN[WIDTH] < 1 ? SPAN[WIDTH] : 1);
}

function isGentle(terrain: Terrain, relief: Float32Array): boolean {
  const { width: pitch, height, zScale, cellX, cellY, stride } = terrain;
  const side = Math.min(1 + (SPAN[WIDTH] << 1), WIDEST, pitch - 1, height - 1);
  const left = Math.max(0, Math.min((SPAN[I] | 0) - (side >> 1), pitch - 1 - side));
  const at = Math.max(0, Math.min((SPAN[J] | 0) - (side >> 1), height - 1 - side)) * pitch + left;
  const falling = relief[at + side * pitch + side] - relief[at];
  const rising = relief[at + side] - relief[at + side * pitch];
  const east = (falling + rising) * cellY, south = (falling - rising) * cellX;
  const most = 2 * GENTLE * steep() * side * stride * cellX * cellY;
  return (east * east + south * south) * zScale * zScale < most * most;
}

/**
 * The sides' weights at `CLIFF_SPAN`, in 256ths: that of the texture along y, and 16 bits higher
 * that along x. The slope is taken over the span's width, so neighbouring spans nearly agree.
 */
export function sideWeights(terrain: Terrain, relief: Float32Array): number {
  return isGentle(terrain, relief) ? 0 : weighSides(terrain, relief);
}

function weighSides(terrain: Terrain, relief: Float32Array): number {
  const { width, height, zScale, cellX, cellY, stride } = terrain;
  const reach = clamp(SPAN[WIDTH], 0.5, Math.min(WIDEST, width - 1, height - 1) / 2);
  // Beyond a chunk's edge the ground would seem level, and the edge would show.
  const i = clamp(SPAN[I], reach, width - 1 - reach), j = clamp(SPAN[J], reach, height - 1 - reach);
  const perRise = zScale / (2 * reach * stride);
  const east = perRise / cellX * Math.abs(
    bilinear(relief, width, height, i + reach, j) - bilinear(relief, width, height, i - reach, j),
  );
  const south = perRise / cellY * Math.abs(
    bilinear(relief, width, height, i, j + reach) - bilinear(relief, width, height, i, j - reach),
  );
  const sides = 256 * smoothstep(1, SHEER, length(east, south) / steep()) | 0;
  const alongX = sides * smoothstep(-CORNER, CORNER, (south - east) / (south + east)) | 0;
  return sides - alongX | alongX << 16;
}
