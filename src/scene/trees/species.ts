import type { Rgb } from "../../raster/sampling/colour.ts";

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
    leaves: [[52, 88, 58], [82, 108, 54]],
    bark: [104, 86, 70],
  },
  {
    form: "whorled",
    height: 1.15,
    radius: 0.155,
    crownFoot: 0.16,
    parts: 25,
    leaves: [[48, 84, 66], [70, 104, 60]],
    bark: [108, 96, 84],
  },
  {
    form: "clumped",
    height: 0.95,
    radius: 0.21,
    crownFoot: 0.46,
    parts: 26,
    leaves: [[64, 98, 62], [88, 112, 58]],
    bark: [138, 100, 74],
  },
  {
    form: "clumped",
    height: 0.78,
    radius: 0.36,
    crownFoot: 0.15,
    parts: 70,
    leaves: [[74, 116, 46], [116, 136, 50]],
    bark: [112, 102, 90],
  },
  {
    form: "clumped",
    height: 0.8,
    radius: 0.23,
    crownFoot: 0.2,
    parts: 54,
    leaves: [[100, 136, 54], [146, 150, 58]],
    bark: [196, 192, 180],
  },
];

/** The first so many keep their needles in winter. */
export const EVERGREENS = 3;
/** The colours that the leaves of one species come in. */
export const SHADES = 6;
