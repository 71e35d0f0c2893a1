// Chooses which labels to show, and where. Each is a flag on a stem that rises from its point:
//
//     Pic de Sotllo┐ ┌Pica d'Estats
//                  │ │  ┌Montcalm
//
// Every place that a label might take has a score from 0 to 2, which falls steadily as the place
// comes near a more prominent label. From 1 up the label shows, and up to 1 it claims the place more
// and more firmly. So in a film labels fade rather than pop, and yet two never overlap.
import type { Rgb } from "../../core/grid.ts";

/** A named point that is in sight. */
export interface Sighting {
  /** The same in every frame of a world. */
  readonly id: number;
  readonly text: string;
  readonly colour: Rgb;
  /** In shares of the picture's width and height. */
  readonly x: number;
  readonly y: number;
  /** 1 in plain sight, falling to 0 as it sinks behind a ridge or into fog. */
  readonly clear: number;
}

/** Where labels are written, in its own units: pixels, or a terminal's columns and rows. */
export interface LabelSheet {
  readonly width: number;
  readonly height: number;
  /** The height of a line of text, and as long a distance across. */
  readonly line: number;
  readonly em: number;
  /** The width of a stem. */
  readonly stem: number;
  widthOf(text: string): number;
}

interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** The box holds the text and the top of the stem, which stands at its left unless `flipped`. */
export interface Label extends Box {
  readonly sighting: Sighting;
  /** The foot of the stem. */
  readonly x: number;
  readonly y: number;
  readonly flipped: boolean;
  readonly opacity: number;
}

interface Claim {
  readonly flag: Box;
  readonly stem: Box;
  readonly firmness: number;
}

/** The heights of a flag's lower edge over its point, in lines. Each has a right and a left slot. */
const TIERS = [0.5, 2.1, 3.7];
const SLOTS = 2 * TIERS.length;
/** A label's neighbours stop bothering it this many lines away. */
const ROOM = 0.55;
/** Labels take about this share of the picture at most. */
const MOST_COVER = 0.11;
/** A label that is shown stays until its point is this much less clear than a new one must be. */
const LOYALTY = 0.3;

/** 0 where two boxes touch, and 1 where they are far enough apart. */
function roomBetween(a: Box, b: Box, { em, line }: LabelSheet): number {
  const across = (a.left > b.right ? a.left - b.right : b.left - a.right) / em;
  const down = (a.top > b.bottom ? a.top - b.bottom : b.top - a.bottom) / line;
  const apart = across > down ? across : down;
  return apart <= 0 ? 0 : apart >= ROOM ? 1 : apart / ROOM;
}

/** Lays out one frame after another, keeping each label in its slot for as long as it fits. */
export class LabelLayout {
  /** The slot of each label in the last frame. */
  #slots: Map<number, number> = new Map();

  /** `sightings` come with the most prominent first. */
  place(sightings: readonly Sighting[], sheet: LabelSheet): Label[] {
    const { width, height, line, em, stem: thickness } = sheet;
    const labels: Label[] = [], claims: Claim[] = [], slots = new Map<number, number>();
    let spare = Math.max(MOST_COVER * width * height / (line * 8 * em), 2);
    for (const sighting of sightings) {
      if (spare <= 0) break;
      const x = sighting.x * width, y = sighting.y * height, last = this.#slots.get(sighting.id);
      const foot = { left: x - thickness / 2, right: x + thickness / 2, top: y - line, bottom: y };
      // In a crowd most points lie right under a label or a stem, and cost no more than this.
      if (isCovered(foot, claims, line)) continue;
      const length = sheet.widthOf(sighting.text), aside = thickness / 2 + length + ROOM * em;
      const near = claims.filter(({ flag, stem }) =>
        flag.left < x + aside && flag.right > x - aside && flag.top < y + ROOM * line &&
        stem.bottom > y - (TIERS[TIERS.length - 1] + 1 + ROOM) * line
      );
      let left = Math.min(sighting.clear + (last === undefined ? 0 : LOYALTY), spare, 1);
      const own: Claim[] = [];
      for (let turn = last === undefined ? 0 : -1; turn < SLOTS && left > 0; turn++) {
        if (turn === last) continue;
        const slot = turn < 0 ? last! : turn, flipped = slot % 2 === 1;
        const bottom = y - TIERS[slot >> 1] * line;
        const flag = {
          left: foot.left - (flipped ? length : 0),
          right: foot.right + (flipped ? 0 : length),
          top: bottom - line,
          bottom,
        };
        const stem = { left: foot.left, right: foot.right, top: bottom, bottom: y };
        const inside = Math.min(flag.left / em, (width - flag.right) / em, flag.top / line);
        let room = Math.min(left, 0.5 + inside / ROOM);
        for (let at = 0; at < near.length && room > 0; at++) {
          const other = near[at];
          if (1 - other.firmness >= room) continue;
          const apart = Math.min(
            roomBetween(flag, other.flag, sheet),
            roomBetween(flag, other.stem, sheet),
            roomBetween(stem, other.flag, sheet),
            roomBetween(stem, other.stem, sheet),
          );
          room = Math.min(room, 1 - other.firmness * (1 - apart));
          // What rules out one slot is likely to rule out the next.
          if (room > 0) continue;
          near[at] = near[0];
          near[0] = other;
        }
        if (room <= 0) continue;
        const score = 2 * room, firmness = Math.min(score, 1);
        own.push({ flag, stem, firmness });
        left = Math.min(left, 1 - firmness);
        spare -= firmness;
        if (score <= 1) continue;
        labels.push({ ...flag, sighting, x, y, flipped, opacity: Math.min((score - 1) * 3, 1) });
        slots.set(sighting.id, slot);
      }
      claims.push(...own);
    }
    this.#slots = slots;
    return labels;
  }
}

/** Whether a firm claim lies across the part of a stem that every slot has. */
function isCovered(foot: Box, claims: readonly Claim[], line: number): boolean {
  const top = foot.bottom - (TIERS[0] + 1) * line;
  for (const { flag, stem, firmness } of claims) {
    if (flag.left > foot.right || flag.right < foot.left || firmness < 1) continue;
    if (flag.top <= foot.bottom && flag.bottom >= top) return true;
    const beside = stem.left > foot.right || stem.right < foot.left;
    if (!beside && stem.top <= foot.bottom && stem.bottom >= top) return true;
  }
  return false;
}
