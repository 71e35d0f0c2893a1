// Draws the overlays' lines and dots over a finished strip, and finds which named points it shows. It
// reads depth, and writes neither depth nor stencil.
import type { Feature } from "../../core/features.ts";
import { clamp } from "../../math/scalar.ts";
import { pack } from "../../raster/sampling/colour.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { chained } from "./chains.ts";
import { DrawnGround } from "./drawn_ground.ts";
import { LineWalker } from "./line_walker.ts";
import { linesOf } from "./lines.ts";
import { ANCHOR_SIZE, pointsOf } from "./points.ts";
import { Stretches } from "./stretches.ts";
import { RUN_POINTS, Strokes } from "./strokes.ts";

interface Pen {
  readonly colour: number;
  readonly opacity: number;
  readonly width: number;
}

/** The lines of features in a row that have one pen. */
interface Trace extends Pen {
  readonly lines: Stretches;
}

/** A line is this share of the picture's height wide, but never too thin for a terminal. */
const LINE_SHARE = 1 / 320, LEAST_PIXELS = 1.1;
/** In a line's widths. */
const OUTLINE = 0.5, CASING = 0.35, DOT = 2, WIDEST = 3;
/** A summit's label may hide behind this many cells of its own mountain. */
const OWN_CELLS = 3;
/** A place is a disc of radius 0, its height once that is known, its colour, and 1 if it has a name. */
const HEIGHT = 3, COLOUR = 4, NAMED = 5, PLACE_SIZE = 6;

function tracesOf(features: readonly Feature[], span: number): Trace[] {
  const groups: (Pen & { parts: Feature["parts"][] })[] = [];
  for (const { shape, parts, style } of features) {
    const { opacity = 1, width = shape === "area" ? OUTLINE : 1 } = style;
    if (shape === "point" || opacity === 0) continue;
    const colour = pack(...style.colour!), last = groups.at(-1);
    if (last?.colour === colour && last.opacity === opacity && last.width === width) {
      last.parts.push(parts);
    } else groups.push({ colour, opacity, width, parts: [parts] });
  }
  return groups.map(({ parts, ...pen }) => ({
    ...pen,
    lines: new Stretches(linesOf(chained(parts.flat(), span))),
  }));
}

export class OverlayPass {
  readonly #context: PassContext;
  readonly #strokes: Strokes;
  /** For each overlay. A later one is drawn over those before it. */
  readonly #traces: Trace[][];
  /** The points, in one array, since following their objects is mostly waiting for memory. */
  readonly #places: number[];

  constructor(context: PassContext) {
    this.#context = context;
    this.#strokes = new Strokes(context);
    // A line is drawn whole on one side of an endless map, so it mustn't grow to go round it.
    const { overlays, chunks } = context.world,
      span = chunks?.endless ? chunks.width / 64 : Infinity;
    this.#traces = overlays.map(({ features }) => tracesOf(features, span));
    this.#places = pointsOf(context.world).flatMap((
      { col, row, colour, text },
    ) => [col, row, 0, NaN, pack(...colour), +(text !== "")]);
  }

  /**
   * Draws into a picture that is `pitch` pixels wide, up to pixel `right`, and writes the sightings
   * of the points that are in those columns.
   */
  draw(
    { pixels, anchors }: { pixels: Int32Array; anchors: Float32Array },
    pitch: number,
    right: number,
    samples: number,
  ): void {
    const { world, target, projection } = this.#context, strokes = this.#strokes;
    const fine = target.bottom / samples * LINE_SHARE, casing = Math.max(fine * CASING, 1 / 3);
    const widest = Math.max(fine, LEAST_PIXELS) * WIDEST;
    const ground = new DrawnGround(this.#context, (widest / 2 + casing + 2) * samples, samples);
    const walker = new LineWalker(ground, strokes, samples, projection.focalY);
    strokes.begin(pitch, right, samples, casing, world.options.detail * samples);
    for (const traces of this.#traces) {
      for (const { lines, colour, opacity, width } of traces) {
        strokes.colour = colour;
        strokes.opacity = opacity;
        strokes.setWidth(Math.max(fine * width, LEAST_PIXELS * Math.min(width, 1.3)));
        walker.walk(lines);
      }
      strokes.blend(pixels);
    }
    strokes.opacity = 1;
    strokes.setWidth(Math.max(fine * DOT, LEAST_PIXELS * 0.8));
    this.#drawPoints(ground, right * samples, samples, anchors);
    strokes.blend(pixels);
  }

  #drawPoints(ground: DrawnGround, right: number, samples: number, anchors: Float32Array): void {
    const { target, projection } = this.#context, strokes = this.#strokes, places = this.#places;
    // The most prominent is drawn last.
    for (let id = places.length / PLACE_SIZE - 1; id >= 0; id--) {
      const at = id * PLACE_SIZE;
      ground.shiftFor(places[at]);
      if (!ground.mayShow(places, at)) continue;
      const col = RUN_POINTS[0] = places[at] + ground.shift, row = RUN_POINTS[1] = places[at + 1];
      if (!ground.isSteady || Number.isNaN(places[at + HEIGHT])) {
        places[at + HEIGHT] = ground.heightAt(col, row);
      }
      RUN_POINTS[2] = places[at + HEIGHT];
      ground.locate(RUN_POINTS, 1);
      if (RUN_POINTS[2] === 0) continue;
      const x = RUN_POINTS[0] * samples, y = RUN_POINTS[1] * samples, w = 1 / RUN_POINTS[2];
      strokes.colour = places[at + COLOUR] | 0;
      strokes.addDot();
      const inStrip = x >= target.left && x < right && y >= 0 && y < target.bottom;
      if (!inStrip || places[at + NAMED] === 0) continue;
      anchors[id * ANCHOR_SIZE] = x / (2 * projection.centreX);
      anchors[id * ANCHOR_SIZE + 1] = y / target.bottom;
      anchors[id * ANCHOR_SIZE + 2] = this.#clearness(x, y, w, ground.cell, samples);
    }
  }

  /** From 1 for a point in plain sight to 0 for one that is well below a ridge, or lost in fog. */
  #clearness(x: number, y: number, w: number, cell: number, samples: number): number {
    const { world, target, projection, atmosphere } = this.#context;
    const own = Math.min(OWN_CELLS * cell, w / 8) + 4 * samples * w / projection.focalY;
    const depth = Math.max(2, (world.options.detail + 1) * Math.min(samples, target.bottom / 90));
    let row = Math.max(Math.floor(y - 0.5), 0);
    const column = Math.floor(x) - target.left, lowest = row;
    while (
      row >= 0 && y - row < depth + 2 && target.depth[row * target.pitch + column] * (w - own) > 1
    ) {
      row--;
    }
    const sunk = row < 0 ? depth : row === lowest ? 0 : y - row - 1;
    return clamp(Math.min(1 - sunk / depth, 5 * (1 - atmosphere.fogAt(w))), 0, 1);
  }
}
