// Walks along lines, as finely as their distance from the eye calls for. A line is halved into runs
// that look small, which are culled and drawn whole. None of it depends on the strip, which only culls.
import type { DrawnGround } from "./drawn_ground.ts";
import { SHORTEST_STEP, STRETCH_SIZE, type Stretches } from "./stretches.ts";
import { RUN_POINTS, type Strokes } from "./strokes.ts";

/** A run's greatest radius: in finished pixels, and as a share of its distance. */
const RUN_PIXELS = 64, RUN_SHARE = 1 / 5;

const POINTS = RUN_POINTS;

export class LineWalker {
  readonly #ground: DrawnGround;
  readonly #strokes: Strokes;
  /** The cells in a finished pixel, for each ground unit that a sample spans. */
  readonly #cellsPerPixel: number;
  readonly #runPixels: number;

  /** `focal` is the focal length in samples. */
  constructor(ground: DrawnGround, strokes: Strokes, samples: number, focal: number) {
    this.#ground = ground;
    this.#strokes = strokes;
    this.#cellsPerPixel = samples / ground.cell;
    this.#runPixels = Math.min(RUN_PIXELS, RUN_SHARE * focal / samples);
  }

  walk(lines: Stretches): void {
    for (let line = 0, end = lines.begin(); line < end; line += STRETCH_SIZE) {
      this.#ground.shiftFor(lines.numbers[line]);
      this.#visit(lines, line);
    }
  }

  #visit(lines: Stretches, stretch: number): void {
    const ground = this.#ground, { numbers } = lines, radius = numbers[stretch + 2];
    if (!ground.mayShow(numbers, stretch)) return;
    const pixel = ground.footprint * this.#cellsPerPixel;
    if (radius <= this.#runPixels * pixel || radius <= SHORTEST_STEP) {
      return this.#draw(numbers, lines.stepsOf(stretch, pixel, ground));
    }
    const halves = lines.halvesOf(stretch);
    this.#visit(lines, halves);
    this.#visit(lines, halves + STRETCH_SIZE);
  }

  #draw(numbers: readonly number[], steps: number): void {
    const ground = this.#ground, shift = ground.shift, steady = ground.isSteady;
    const last = steps + 3 * (numbers[steps] | 0) - 2;
    for (let from = steps + 1; from < last; from += POINTS.length - 3) {
      const end = Math.min(last + 3 - from, POINTS.length);
      for (let at = 0; at < end; at += 3) {
        const col = POINTS[at] = numbers[from + at] + shift;
        const row = POINTS[at + 1] = numbers[from + at + 1];
        POINTS[at + 2] = steady ? numbers[from + at + 2] : ground.heightAt(col, row);
      }
      ground.locate(POINTS, end / 3 | 0);
      this.#strokes.addRun(end / 3 | 0);
    }
  }
}
