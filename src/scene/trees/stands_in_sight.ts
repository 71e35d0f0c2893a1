import { clamp, length } from "../../math/scalar.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { type SeenPlot, treeHeight } from "./plots.ts";
import { type Stand, standOf, TALLEST } from "./stands.ts";

/** Where some ground's trees may show. */
interface Bounds {
  /** No tree's middle is nearer than this, and no part of one has a greater depth than that. */
  readonly nearest: number;
  readonly nearness: number;
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export interface SeenStand extends Bounds {
  readonly stand: Stand;
  readonly shift: number;
}

/** No crown reaches further from its trunk than this many usual heights. */
const WIDEST = 0.55;

const BOX = new Float64Array(6);

/** The bounds of the trees on `BOX`, given as for `bendBox`; null if none can show left of `end`. */
function boundsOf(
  { world, projection: p, target }: PassContext,
  range: number,
  end: number,
): Bounds | null {
  const height = treeHeight(world), margin = WIDEST * height;
  p.bendBox(BOX);
  const west = BOX[0] - p.eyeX - margin, east = BOX[3] - p.eyeX + margin;
  const north = BOX[1] - p.eyeY - margin, south = BOX[4] - p.eyeY + margin;
  const low = BOX[2] - p.eyeZ - 0.1 * height, high = BOX[5] - p.eyeZ + TALLEST * height;
  const nearest = length(clamp(0, west, east), clamp(0, north, south), clamp(0, low, high));
  if (!(nearest < range)) return null;
  let left = Infinity,
    right = -Infinity,
    top = Infinity,
    bottom = -Infinity,
    leastW = Infinity,
    beyond = 15;
  for (let corner = 0; corner < 8; corner++) {
    const x = corner & 1 ? east : west, y = corner & 2 ? south : north, z = corner & 4 ? high : low;
    const w = x * p.forwardX + y * p.forwardY + z * p.forwardZ;
    const across = (x * p.rightX + y * p.rightY) * p.focalX + p.centreX * w;
    const down = p.centreY * w - (x * p.upX + y * p.upY + z * p.upZ) * p.focalY;
    beyond &= (across < (target.left - 2) * w ? 1 : 0) | (across > (end + 2) * w ? 2 : 0) |
      (down < (target.top - 2) * w ? 4 : 0) | (down > (target.bottom + 2) * w ? 8 : 0);
    left = Math.min(left, across / w - 2);
    right = Math.max(right, across / w + 3);
    top = Math.min(top, down / w - 2);
    bottom = Math.max(bottom, down / w + 3);
    leastW = Math.min(leastW, w);
  }
  if (beyond !== 0) return null;
  const around = leastW <= margin;
  return {
    nearest,
    nearness: around ? Infinity : 1 / (leastW - margin),
    left: around ? target.left : clamp(left, target.left, end - 1) | 0,
    right: around ? end : clamp(right, target.left + 1, end) | 0,
    top: around ? target.top : clamp(top, target.top, target.bottom - 1) | 0,
    bottom: around ? target.bottom : clamp(bottom, target.top + 1, target.bottom) | 0,
  };
}

/** The stands within `range` that may show left of column `end`, from the nearest. */
export function standsInSight(
  context: PassContext,
  plots: readonly SeenPlot[],
  range: number,
  end: number,
): SeenStand[] {
  const { projection: { eyeCol, eyeRow, zScale }, view } = context, seen: SeenStand[] = [];
  for (const { plot, shift } of plots) {
    const { area, standCols, standRows, terrain } = plot;
    const across = Math.ceil((area.east - area.west) / standCols);
    const down = Math.ceil((area.south - area.north) / standRows);
    // The range of a map in chunks is only its overview's.
    const spare = context.chunks ? terrain.max - terrain.min : 0;
    const visit = (x: number, y: number, size: number): void => {
      if (x >= across || y >= down) return;
      const stand = size === 1 ? standOf(plot, x, y) : null;
      if (stand && !(stand.high > (view.water ?? -Infinity) && stand.trees?.length !== 0)) return;
      BOX[0] = area.west + shift - eyeCol + x * standCols;
      BOX[1] = area.north - eyeRow + y * standRows;
      BOX[2] = (stand ? stand.low : terrain.min - spare) * zScale;
      BOX[3] = BOX[0] + size * standCols;
      BOX[4] = BOX[1] + size * standRows;
      BOX[5] = (stand ? stand.high : terrain.max + spare) * zScale;
      const bounds = boundsOf(context, range, end), half = size / 2;
      if (bounds === null) return;
      if (stand) {
        const { nearest, nearness, left, top, right, bottom } = bounds;
        seen.push({ nearest, nearness, left, top, right, bottom, stand, shift });
      } else {
        for (let part = 0; part < 4; part++) {
          visit(x + (part & 1) * half, y + (part >> 1) * half, half);
        }
      }
    };
    visit(0, 0, 1 << 32 - Math.clz32(Math.max(across, down, 1) - 1));
  }
  return seen.sort((a: SeenStand, b: SeenStand): number => a.nearest - b.nearest);
}
