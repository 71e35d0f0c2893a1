// Chooses which labels to show, and where. Each is a flag on a stem that rises from its point:
//
//     Pic de Sotllo┐ ┌Pica d'Estats
//                  │ │  ┌Montcalm
//
// Every place that a label might take has a score from 0 to 2, which falls steadily as the place
// comes near a more prominent label. From 1 up the label shows, and up to 1 it claims the place more
// and more firmly. So in a film labels fade rather than pop, and yet two never overlap.
import type { Box } from "../../core/features.ts";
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
  /** What labels must keep clear of, such as a legend. */
  readonly taken?: readonly Box[];
  widthOf(sighting: Sighting): number;
}

/** Its box holds the text and the top of the stem, which stands at its left unless `flipped`. */
export interface Label {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly sighting: Sighting;
  /** The foot of the stem. */
  readonly x: number;
  readonly y: number;
  readonly flipped: boolean;
  readonly opacity: number;
}

/** A claim is two boxes, its flag and its stem, and then its firmness. */
const LEFT = 0, TOP = 1, RIGHT = 2, BOTTOM = 3, STEM = 4, FIRMNESS = 8, CLAIM_SIZE = 9;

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
function roomBetween(boxes: Float64Array, a: number, b: number, { em, line }: LabelSheet): number {
  const across = Math.max(boxes[a + LEFT] - boxes[b + RIGHT], boxes[b + LEFT] - boxes[a + RIGHT]);
  const down = Math.max(boxes[a + TOP] - boxes[b + BOTTOM], boxes[b + TOP] - boxes[a + BOTTOM]);
  const apart = Math.max(across / em, down / line);
  return apart <= 0 ? 0 : apart >= ROOM ? 1 : apart / ROOM;
}

/** Lays out one frame after another, keeping each label in its slot for as long as it fits. */
export class LabelLayout {
  /** The slot of each label in the last frame. */
  #slots: Map<number, number> = new Map();
  /** The claims so far, and from `#end` the place that is being tried. */
  #claims: Float64Array = new Float64Array(64 * CLAIM_SIZE);
  #end: number = 0;
  /** The first `#nearCount` are the claims that may bother the point in hand. */
  readonly #near: number[] = [];
  #nearCount: number = 0;

  /** `sightings` come with the most prominent first. */
  place(sightings: readonly Sighting[], sheet: LabelSheet): Label[] {
    const { width, height, line, em, stem: thickness } = sheet;
    const labels: Label[] = [], slots = new Map<number, number>();
    let spare = Math.max(MOST_COVER * width * height / (line * 8 * em), 2);
    this.#end = 0;
    for (const box of sheet.taken ?? []) {
      this.#withRoom().set([...box, ...box, 1], this.#end);
      this.#end += CLAIM_SIZE;
    }
    for (const sighting of sightings) {
      if (spare <= 0) break;
      const x = sighting.x * width, y = sighting.y * height, claims = this.#withRoom();
      claims[this.#end + STEM + LEFT] = x - thickness / 2;
      claims[this.#end + STEM + RIGHT] = x + thickness / 2;
      claims[this.#end + STEM + BOTTOM] = y;
      // In a crowd most points lie right under a label or a stem, and cost no more than this.
      if (this.#isCovered(sheet)) continue;
      const length = sheet.widthOf(sighting), last = this.#slots.get(sighting.id);
      this.#findNear(length, sheet);
      let left = Math.min(sighting.clear + (last === undefined ? 0 : LOYALTY), spare, 1);
      for (let turn = last === undefined ? 0 : -1; turn < SLOTS && left > 0; turn++) {
        if (turn === last) continue;
        const slot = turn < 0 ? last! : turn, flipped = slot % 2 === 1, at = this.#end;
        const bottom = claims[at + BOTTOM] = claims[at + STEM + TOP] = y - TIERS[slot >> 1] * line;
        const top = claims[at + TOP] = bottom - line;
        const start = claims[at + LEFT] = claims[at + STEM + LEFT] - (flipped ? length : 0);
        const right = claims[at + RIGHT] = claims[at + STEM + RIGHT] + (flipped ? 0 : length);
        const inside = Math.min(start / em, (width - right) / em, top / line);
        claims[at + FIRMNESS] = Math.min(left, 0.5 + inside / ROOM);
        this.#giveWay(sheet);
        const score = 2 * claims[at + FIRMNESS];
        if (score <= 0) continue;
        const firmness = claims[at + FIRMNESS] = Math.min(score, 1);
        this.#end += CLAIM_SIZE;
        for (let field = at; field < this.#end; field++) claims[field + CLAIM_SIZE] = claims[field];
        left = Math.min(left, 1 - firmness);
        spare -= firmness;
        if (score <= 1) continue;
        const opacity = Math.min((score - 1) * 3, 1);
        labels.push({ sighting, x, y, flipped, opacity, left: start, top, right, bottom });
        slots.set(sighting.id, slot);
      }
    }
    this.#slots = slots;
    return labels;
  }

  /** The claims, with room for all those of another point. */
  #withRoom(): Float64Array {
    const claims = this.#claims;
    if (this.#end + (SLOTS + 1) * CLAIM_SIZE <= claims.length) return claims;
    (this.#claims = new Float64Array(2 * claims.length)).set(claims);
    return this.#claims;
  }

  /** Whether a firm claim lies across the part of the tried stem that every slot has. */
  #isCovered({ line }: LabelSheet): boolean {
    const claims = this.#claims, stem = this.#end + STEM;
    const left = claims[stem + LEFT], right = claims[stem + RIGHT], foot = claims[stem + BOTTOM];
    const top = foot - (TIERS[0] + 1) * line;
    for (let at = 0; at < this.#end; at += CLAIM_SIZE) {
      if (claims[at + FIRMNESS] < 1) continue;
      for (let box = at; box <= at + STEM; box += STEM) {
        if (claims[box + LEFT] > right || claims[box + RIGHT] < left) break;
        if (claims[box + TOP] <= foot && claims[box + BOTTOM] >= top) return true;
      }
    }
    return false;
  }

  #findNear(length: number, { line, em }: LabelSheet): void {
    const claims = this.#claims, stem = this.#end + STEM, aside = length + ROOM * em;
    const left = claims[stem + LEFT] - aside, right = claims[stem + RIGHT] + aside;
    const lowest = claims[stem + BOTTOM] + ROOM * line;
    const highest = claims[stem + BOTTOM] - (TIERS[TIERS.length - 1] + 1 + ROOM) * line;
    this.#nearCount = 0;
    for (let at = 0; at < this.#end; at += CLAIM_SIZE) {
      if (claims[at + LEFT] >= right || claims[at + RIGHT] <= left) continue;
      if (claims[at + TOP] < lowest && claims[at + STEM + BOTTOM] > highest) {
        this.#near[this.#nearCount++] = at;
      }
    }
  }

  /** Lowers the tried place's firmness to what the claims near it leave. */
  #giveWay(sheet: LabelSheet): void {
    const claims = this.#claims, near = this.#near, own = this.#end;
    let room = claims[own + FIRMNESS];
    for (let next = 0; next < this.#nearCount && room > 0; next++) {
      const other = near[next], firmness = claims[other + FIRMNESS];
      if (1 - firmness >= room) continue;
      let apart = 1;
      for (let pair = 0; pair < 4 && apart > 0; pair++) {
        const a = own + (pair >> 1) * STEM, b = other + (pair & 1) * STEM;
        apart = Math.min(apart, roomBetween(claims, a, b, sheet));
      }
      room = Math.min(room, 1 - firmness * (1 - apart));
      // What rules out one slot is likely to rule out the next.
      if (room > 0) continue;
      near[next] = near[0];
      near[0] = other;
    }
    claims[own + FIRMNESS] = room;
  }
}
