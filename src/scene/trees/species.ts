import type { Rgb } from "../../core/grid.ts";

/** A kind of tree. Lengths are shares of its own height. */
export interface Species {
  /** Branches in whorls around one stem, or clumps of leaves on limbs. */
  readonly form: "whorled" | "clumped";
  /** Its height beside the usual tree's. */
  readonly height: number;
  /** The crown's radius, and the height at which it starts. */
  readonly radius: number;
  readonly crownFoot: number;
  /** How many whorls or clumps it has. */
  readonly parts: number;
  /** Each tree's leaves lie between these colours. */
  readonly leaves: readonly [Rgb, Rgb];
  readonly bark: Rgb;
}

/** Spruce, fir and pine, then beech and birch. */
export const SPECIES: readonly Species[] = [
  {
    form: "whorled",
    height: 1.05,
    radius: 0.2,
    crownFoot: 0.11,
    parts: 21,
    leaves: [[66, 96, 58], [96, 114, 56]],
    bark: [92, 80, 66],
  },
  {
    form: "whorled",
    height: 1.15,
    radius: 0.155,
    crownFoot: 0.16,
    parts: 25,
    leaves: [[62, 94, 66], [84, 110, 60]],
    bark: [94, 86, 74],
  },
  {
    form: "clumped",
    height: 0.95,
    radius: 0.21,
    crownFoot: 0.46,
    parts: 26,
    leaves: [[64, 98, 62], [88, 112, 58]],
    bark: [120, 96, 76],
  },
  {
    form: "clumped",
    height: 0.78,
    radius: 0.36,
    crownFoot: 0.15,
    parts: 62,
    leaves: [[70, 102, 46], [104, 118, 48]],
    bark: [96, 90, 76],
  },
  {
    form: "clumped",
    height: 0.8,
    radius: 0.23,
    crownFoot: 0.2,
    parts: 46,
    leaves: [[88, 114, 52], [130, 132, 56]],
    bark: [160, 158, 146],
  },
];

/** The first so many keep their needles in winter. */
export const EVERGREENS = 3;
/** The colours that the leaves of one species come in. */
export const SHADES = 6;
