// The colours of the natural palette, for each kind of land.
import { linear } from "../../raster/sampling/colour.ts";

/**
 * For sand, lush grass, dry grass, forest, heath, rock, pale stone, snow and the deep sea's floor,
 * or what takes their places: a colour in linear light and the strength of its close-up detail.
 * Only snow and ice have less of that than `BARE_ALPHA`.
 */
function covers(list: readonly (readonly [number, number, number, number])[]): Float64Array {
  return Float64Array.from(list.flatMap(([r, g, b, grain]) => [...linear([r, g, b]), grain]));
}

export const SUMMER = covers([
  [178, 168, 140, 132],
  [96, 128, 56, 134],
  [146, 148, 82, 140],
  [64, 92, 52, 165],
  [108, 108, 78, 150],
  [90, 92, 98, 245],
  [142, 140, 136, 230],
  [226, 232, 242, 40],
  [104, 116, 128, 132],
]);

export const WINTER = covers([
  [214, 220, 228, 36],
  [240, 243, 248, 28],
  [234, 238, 244, 34],
  [132, 152, 162, 42],
  [236, 240, 246, 28],
  [78, 80, 90, 245],
  [118, 118, 124, 220],
  [242, 244, 248, 22],
  [104, 116, 128, 132],
]);

export const POLAR = covers([
  [150, 150, 150, 132],
  [206, 222, 238, 30],
  [244, 247, 252, 24],
  [206, 222, 238, 30],
  [244, 247, 252, 24],
  [70, 70, 78, 245],
  [112, 108, 106, 220],
  [248, 250, 254, 22],
  [104, 116, 128, 132],
]);

export const AIRLESS = covers([
  [134, 134, 138, 132],
  [134, 135, 140, 132],
  [144, 145, 149, 132],
  [134, 135, 140, 132],
  [144, 145, 149, 132],
  [120, 120, 126, 245],
  [170, 170, 174, 220],
  [170, 170, 174, 132],
  [134, 135, 140, 132],
]);

export const MARS = covers([
  [176, 130, 98, 132],
  [152, 116, 96, 132],
  [170, 134, 108, 132],
  [152, 116, 96, 132],
  [170, 134, 108, 132],
  [104, 80, 70, 245],
  [158, 118, 94, 220],
  [170, 134, 108, 132],
  [152, 116, 96, 132],
]);
