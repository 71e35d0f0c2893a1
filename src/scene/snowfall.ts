// Where the flakes are. Nothing is kept from frame to frame: each flake is one point of an endless,
// falling lattice, and the one drawn is the point inside the cube of range around the eye.
import { FRAME_RATE } from "../core/frame_rate.ts";
import { type Image, isOpaque } from "../core/grid.ts";
import { hash } from "../math/random.ts";
import type { SceneOptions } from "../options/world.ts";
import { type ColourMap, colourMapOf } from "../raster/sampling/colour_map.ts";

/** Lengths are in ground units. */
export interface Snowfall {
  readonly count: number;
  /** The mean fall in a second, and the mean width. */
  readonly speed: number;
  readonly size: number;
  readonly near: number;
  readonly far: number;
  readonly seed: number;
  /** A flake's colours, with its mask as alpha. */
  readonly flake: ColourMap;
}

/** Numbers for each placed flake: x, y, z, width, and how solid it is, from 0 to 1. */
export const FLAKE_FIELDS = 5;

const DEFAULT_COUNT = 3000;
/** In eye heights, as are the default range and size. */
const DEFAULT_SPEED = 0.45, DEFAULT_NEAR = 0.3, DEFAULT_FAR = 3.6, DEFAULT_SIZE = 0.044;
/** A flake sways this many times in its fall, by this share of the range. */
const SWAYS = 6, SWAY = 0.016;
/** The share of the range over which flakes fade at its far end. */
const FAR_FADE = 0.12;

/** A picture with no transparency is its own mask: a white flake, as solid as it was bright. */
function masked(image: Image): Image {
  if (!isOpaque(image)) return image;
  const { data } = image;
  const cut = new Uint8Array(data.length);
  for (let at = 0; at < data.length; at += 4) {
    const brightest = Math.max(data[at], data[at + 1], data[at + 2]);
    for (let k = 0; k < 3; k++) {
      cut[at + k] = brightest > 0 ? data[at + k] * 255 / brightest : 255;
    }
    cut[at + 3] = brightest;
  }
  return { ...image, data: cut };
}

/** What the options leave out is scaled to `eyeHeight`, which is in ground units. */
export function planSnowfall(options: SceneOptions, flake: Image, eyeHeight: number): Snowfall {
  const [near, far] = options.snowRange ?? [DEFAULT_NEAR * eyeHeight, DEFAULT_FAR * eyeHeight];
  return {
    count: options.snowCount ?? DEFAULT_COUNT,
    speed: options.snowSpeed ?? DEFAULT_SPEED * eyeHeight,
    size: options.snowSize ?? DEFAULT_SIZE * eyeHeight,
    near,
    far,
    seed: options.seed ?? 0,
    flake: colourMapOf(masked(flake), false, 256),
  };
}

/** A smooth wave of period 1, within ±1. */
function wave(turns: number): number {
  const t = turns - Math.floor(turns) - 0.5;
  return 16 * t * (0.5 - Math.abs(t));
}

/**
 * Writes `FLAKE_FIELDS` numbers into `flakes` for each flake that is in range and above the height
 * `water`, and returns how many numbers that is. The ground plays no part here.
 */
export function placeFlakes(
  { count, speed, size, near, far, seed }: Snowfall,
  eye: { readonly eyeX: number; readonly eyeY: number; readonly eyeZ: number },
  frame: number,
  water: number,
  flakes: Float64Array,
): number {
  // In widths of the cube.
  const side = 2 * far, fall = speed * frame / FRAME_RATE / side, lowest = water / side;
  const eyeX = eye.eyeX / side, eyeY = eye.eyeY / side, eyeZ = eye.eyeZ / side;
  const perFade = 1 / (FAR_FADE * (far - near)), perNear = near > 0 ? 3 / near : Infinity;
  let at = 0;
  for (let index = 0; index < count; index++) {
    const traits = hash(seed, index, 0x536e6f77);
    // Larger flakes fall faster, on the whole.
    const haste = 0.6 + ((traits & 255) + (traits >> 8 & 255)) * (0.4 / 255);
    const height = (traits >>> 16) / 0x10000 - fall * haste;
    const cycle = Math.floor(eyeZ + 0.5 - height), z = height + cycle, dz = z - eyeZ;
    if (z <= lowest) continue;

    const place = hash(traits, index, cycle | 0);
    let x = (place >>> 16) / 0x10000, y = (place & 0xffff) / 0x10000;
    x += Math.floor(eyeX + 0.5 - x);
    y += Math.floor(eyeY + 0.5 - y);
    // The cube's corners are out of range, however a flake sways.
    if ((x - eyeX) * (x - eyeX) + (y - eyeY) * (y - eyeY) + dz * dz > 0.27) continue;

    const bulk = (traits & 255) * (1 / 255), turns = z * SWAYS + (place & 255) / 256;
    x += SWAY / 2 * wave(turns);
    y += SWAY / 2 * wave(turns * 0.7 + bulk);
    x += Math.floor(eyeX + 0.5 - x);
    y += Math.floor(eyeY + 0.5 - y);
    const distance = Math.sqrt((x - eyeX) * (x - eyeX) + (y - eyeY) * (y - eyeY) + dz * dz) * side;
    if (!(distance > near && distance < far)) continue;
    flakes[at++] = x * side;
    flakes[at++] = y * side;
    flakes[at++] = z * side;
    flakes[at++] = size * (0.55 + 0.9 * bulk);
    flakes[at++] = Math.min((far - distance) * perFade, (distance - near) * perNear, 1);
  }
  return at;
}
