// The valley as drawn before erosion. Places are in cells of the finished map, heights in metres.
import { fractalNoise } from "../../src/math/noise.ts";
import { clamp, length, lerp, smoothstep } from "../../src/math/scalar.ts";

export const VALLEY_SIZE = 1025;

/** Column, row, and the half-widths east and south of an ellipse. */
type Oval = readonly [number, number, number, number];

const BASINS: readonly Oval[] = [
  [510, 610, 190, 150],
  [565, 490, 62, 62],
  [330, 560, 105, 48],
  [700, 660, 90, 50],
  [500, 730, 85, 62],
];
const HEADLANDS: readonly Oval[] = [[365, 665, 80, 26], [690, 565, 85, 30], [430, 465, 50, 55], [
  470,
  781,
  27,
  9,
]];

/** An oval, and its height above the lake. */
export const ISLANDS: readonly (readonly [Oval, number])[] = [
  [[458, 712, 17, 12], 34],
  [[575, 615, 27, 17], 62],
  [[531, 748, 8, 5.5], 13],
  [[489, 560, 13, 10], 20],
  [[615, 690, 10, 13], 15],
];

/** Column, row, height, and the distance in which it falls to a third, of each summit. */
const SUMMITS: readonly (readonly [number, number, number, number])[] = [
  [455, 262, 1560, 150],
  [370, 170, 1350, 120],
  [530, 150, 1400, 130],
  [705, 255, 1440, 135],
  [640, 130, 1350, 130],
  [815, 340, 1200, 120],
  [235, 290, 1280, 135],
  [130, 160, 1050, 140],
  [870, 150, 1100, 140],
  [110, 430, 720, 120],
  [915, 540, 760, 120],
  [385, 440, 400, 70],
  [715, 500, 430, 75],
];

/** The main rivers, from mouth to source, as columns and rows. */
const RIVERS: readonly (readonly (readonly [number, number])[])[] = [
  [[570, 440], [595, 340], [580, 250], [600, 190]],
  [[290, 530], [285, 440], [330, 350], [315, 270], [270, 170]],
  [[750, 640], [810, 560], [805, 460], [900, 410]],
  [[620, 470], [710, 400], [760, 300], [790, 220]],
  [[440, 760], [350, 820], [240, 830], [160, 900]],
  [[580, 750], [670, 830], [780, 850]],
  [[240, 570], [160, 620], [90, 600]],
];

/** Roughly the distance from an oval's rim; negative inside it. */
export function outside([col, row, wide, deep]: Oval, x: number, y: number): number {
  return (length((x - col) / wide, (y - row) / deep) - 1) * Math.min(wide, deep);
}

/** Roughly the distance from the lake's shore, islands aside; negative in the lake. */
export function inland(x: number, y: number, seed: number): number {
  let blend = 0;
  for (const basin of BASINS) blend += Math.exp(-outside(basin, x, y) / 10);
  let distance = -10 * Math.log(blend);
  for (const headland of HEADLANDS) {
    distance = Math.max(distance, -outside(headland, x, y));
  }
  return distance + 24 * fractalNoise(x / 70, y / 70, seed, 4);
}

function riverDistance(x: number, y: number): number {
  let nearest = Infinity;
  for (const river of RIVERS) {
    for (let n = 1; n < river.length; n++) {
      const [fromX, fromY] = river[n - 1], dx = river[n][0] - fromX, dy = river[n][1] - fromY;
      const along = clamp(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy), 0, 1);
      // The valley fades toward the source.
      const fade = 45 * ((n - 1 + along) / (river.length - 1)) ** 2;
      nearest = Math.min(nearest, length(x - fromX - along * dx, y - fromY - along * dy) + fade);
    }
  }
  return nearest;
}

/** How high above the lake the land around a place should stand. */
export function plannedHeight(x: number, y: number, shoreDistance: number): number {
  const border = Math.min(x, y, VALLEY_SIZE - 1 - x, VALLEY_SIZE - 1 - y);
  let height = 90 + 330 * smoothstep(230, 0, border) + 330 * smoothstep(450, 100, y);
  for (const [col, row, top, reach] of SUMMITS) {
    height = Math.max(height, top * Math.exp(-length(x - col, y - row) / reach));
  }
  const meadows = 40 + 150 * smoothstep(640, 780, y);
  return height * lerp(0.08, 1, smoothstep(-10, meadows, shoreDistance)) *
    lerp(0.3, 1, smoothstep(-10, 70, riverDistance(x, y)));
}
