// Where a figure's title and fittings go, and the room that they leave for the map.
import type { Box } from "../../core/features.ts";
import type { Image } from "../../core/grid.ts";
import type { Margins } from "../view.ts";
import type { Fitting } from "./furniture.ts";
import type { Pen } from "./pen.ts";

/** A picture's height, or three quarters of its width, is this many ems. */
const EMS = 46, LEAST_EM = 9;
/** In ems: the border, the gap between fittings, and the type of a title's first line and of the rest. */
const BORDER = 2, GAP = 1.5, TITLE = 2.1, SUBTITLE = 1.1;
/** The fittings of a picture that is narrower than this stand in a row at its foot. */
const WIDE = 1.2;
/** No margin takes more of the picture than this. */
const MOST_MARGIN = 0.35;
const PANEL_OPACITY = 0.72;

export function emOf(width: number, height: number): number {
  return Math.max(Math.round(Math.min(height, 0.9 * width) / EMS), LEAST_EM);
}

export interface FigureLayout {
  readonly margins: Margins;
  /** What its title and panels cover, in pixels. */
  readonly taken: readonly Box[];
  draw(image: Scenery): void;
}

/** A picture, with 0 in its stencil wherever it shows no land or water; null if all of it is busy. */
export interface Scenery extends Image {
  readonly stencil: Uint8Array | null;
}

function isBusy({ stencil, width }: Scenery, [left, top, right, bottom]: Box): boolean {
  for (let y = Math.max(Math.round(top), 0); stencil && y < bottom; y++) {
    if (stencil.subarray(y * width + Math.max(left, 0), y * width + right).some(Boolean)) {
      return true;
    }
  }
  return stencil === null;
}

/** Deals fittings into lines that are at most `room` long, by their height or their width. */
function wrapped(
  fittings: readonly Fitting[],
  side: "width" | "height",
  room: number,
  gap: number,
): Fitting[][] {
  const lines: Fitting[][] = [];
  let used = Infinity;
  for (const fitting of fittings) {
    if (used + fitting[side] > room) [used] = [0, lines.push([])];
    lines.at(-1)!.push(fitting);
    used += fitting[side] + gap;
  }
  return lines;
}

/** The first of the `fittings` goes at the foot of their column, or at the left of their row. */
export function layOut(
  pen: Pen,
  width: number,
  height: number,
  title: readonly string[],
  fittings: readonly Fitting[],
): FigureLayout {
  const { em } = pen, border = BORDER * em, gap = GAP * em;
  const draws: ((image: Scenery) => void)[] = [], taken: Box[] = [];
  let head = border, right = width - border, foot = height - border;
  title.forEach((text: string, at: number): void => {
    const scale = Math.min(at === 0 ? TITLE : SUBTITLE, (width - 2 * border) / pen.widthOf(text));
    const baseline = head + 0.74 * scale * em;
    draws.push((image: Image): void => pen.write(image, text, border, baseline, scale));
    taken.push([border, head, border + pen.widthOf(text, scale), baseline + 0.26 * scale * em]);
    head = baseline + 0.95 * em;
  });
  const place = (fitting: Fitting, left: number, top: number): unknown =>
    draws.push((image: Image): void => fitting.draw(image, Math.round(left), Math.round(top)));
  /** Fittings that stand over the land get a panel behind them. */
  const back = (box: Box): void => {
    const left = box[0] - 1.4 * em, top = box[1] - em;
    const right = box[2] + 1.4 * em, bottom = box[3] + em;
    taken.push([left, top, right, bottom]);
    draws.unshift((image: Scenery): void => {
      if (isBusy(image, box)) pen.fill(image, left, right, top, bottom, pen.paper, PANEL_OPACITY);
    });
  };
  if (width >= WIDE * height) {
    for (const column of wrapped(fittings, "height", foot - head, gap)) {
      const left = right - Math.max(...column.map((fitting) => fitting.width));
      let bottom = foot;
      for (const fitting of column) {
        place(fitting, left, bottom -= fitting.height);
        bottom -= gap;
      }
      back([left, bottom + gap, right, foot]);
      right = left - gap;
    }
  } else {
    for (const row of wrapped(fittings, "width", right - border, 1.5 * gap)) {
      const spare = right - border - row.reduce((sum, fitting) => sum + fitting.width, 0);
      let left = border;
      for (const fitting of row) {
        place(fitting, left, foot - fitting.height);
        left += fitting.width + spare / Math.max(row.length - 1, 1);
      }
      const top = foot - Math.max(...row.map((fitting) => fitting.height));
      back([border, top, row.length > 1 ? right : border + row[0].width, foot]);
      foot = top - gap;
    }
  }
  const share = (pixels: number, side: number): number => Math.min(pixels / side, MOST_MARGIN);
  return {
    margins: {
      left: share(border, width),
      right: share(width - right, width),
      top: share(head, height),
      bottom: share(height - foot, height),
    },
    taken,
    draw: (image: Scenery): void => draws.forEach((draw): void => draw(image)),
  };
}
