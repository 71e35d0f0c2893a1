// What is true of a picture as a map: its scale, its north, and where its pixels lie.
import { groundCellSize } from "../../geo/cell_size.ts";
import type { Georeference } from "../../geo/georeference.ts";
import { atan2Deg, cosDeg, sinDeg } from "../../math/portable.ts";
import { clamp, lerp } from "../../math/scalar.ts";
import { usualRange } from "../../terrain/terrain.ts";
import { Projection } from "../projection.ts";
import { isOrtho, type View } from "../view.ts";
import { type World, worldAsDrawn } from "../world.ts";

/** A scale bar is left out if the scale at the picture's top or bottom is off by more than this. */
const MOST_SCALE_ERROR = 0.03;
/** A view that looks down by less than this sine is taken to be about the map's middle. */
const GRAZING = 0.05;

export class PlanView {
  /** The cell in the middle of the picture or, on foot and in the air, under the eye. */
  readonly centre: readonly [number, number];
  readonly #world: World;
  readonly #view: View;
  readonly #geo: Georeference | null;
  readonly #projection: Projection = new Projection();
  /** Ground units across a pixel there. */
  readonly #pixel: number;

  constructor(whole: World, view: View, geo: Georeference | null, width: number, height: number) {
    const world = worldAsDrawn(whole, view);
    const projection = this.#projection, { frame } = projection;
    const { west, east, north, south } = world.edges,
      middle = lerp(...usualRange(world.terrain), 0.5);
    projection.aim(world, view, width, height, 1);
    const w = projection.forwardZ < -GRAZING
      ? (middle * projection.zScale - projection.eyeZ) / projection.forwardZ
      : projection.project((west + east) / 2, (north + south) / 2, middle).w;
    const ahead = view.block ? w : 0;
    this.centre = [
      clamp(projection.eyeCol + projection.forwardX * ahead / frame.cellX, west, east),
      clamp(projection.eyeRow + projection.forwardY * ahead / frame.cellY, north, south),
    ];
    this.#world = world;
    this.#view = view;
    this.#geo = geo;
    this.#pixel = w / projection.focalX;
  }

  /** Metres across a pixel, from left to right; or why no one figure is true. */
  get scale(): number | string {
    const { terrain, edges, options } = this.#world, geo = this.#geo;
    const { frame, centreX, centreY, rightX, forwardZ } = this.#projection;
    if (!isOrtho(this.#view)) {
      return "perspective would make it false; add --ortho, in orbit or top";
    }
    if (!terrain.metric) return "the size of this map's cells is not known; give --cell-size";
    if (!geo || geo.crs.kind === "plane" || options.cellSize) return this.#pixel;
    // Such cells are all drawn alike, but truly narrow towards the poles.
    const stretch = (row: number): number => {
      const [across, down] = groundCellSize(geo, clamp(row, edges.north, edges.south) + 0.5);
      return lerp(down / frame.cellY, across / frame.cellX, rightX * rightX);
    };
    const reach = centreY * Math.abs(rightX) / Math.max(-forwardZ, GRAZING) +
      centreX * Math.abs(this.#projection.rightY);
    const row = this.centre[1], rows = reach * this.#pixel / frame.cellY;
    const varies = [row - rows, row + rows]
      .some((edge: number): boolean =>
        Math.abs(stretch(edge) / stretch(row) - 1) > MOST_SCALE_ERROR
      );
    return varies ? "the scale changes too much with latitude here" : this.#pixel * stretch(row);
  }

  /** How many times too high the land looks. From straight above, no height shows. */
  get exaggeration(): number {
    return this.#view.camera.pitch === -90 ? 1 : this.#world.terrain.exaggeration;
  }

  /** Degrees clockwise from the picture's top at which a heading on the grid points. */
  angleOf(heading: number): number {
    const { camera, block } = this.#view, turn = heading - camera.heading;
    // A block's top is foreshortened. Among the hills, the arrow is a compass held level.
    const squash = block ? Math.max(-sinDeg(camera.pitch), 0.2) : 1;
    return atan2Deg(sinDeg(turn), cosDeg(turn) * squash);
  }

  /** Where the pixels lie in the map's own system. Null unless it is a plan, with the grid's north up. */
  get georeference(): Georeference | null {
    const geo = this.#geo, { heading, pitch } = this.#view.camera;
    if (!geo || !isOrtho(this.#view) || heading !== 0 || pitch !== -90) return null;
    const { eyeCol, eyeRow, centreX, centreY, frame } = this.#projection;
    const cols = this.#pixel / frame.cellX, rows = this.#pixel / frame.cellY;
    return {
      crs: geo.crs,
      west: geo.west + (eyeCol + 0.5 - centreX * cols) * geo.cellWidth,
      north: geo.north - (eyeRow + 0.5 - centreY * rows) * geo.cellHeight,
      cellWidth: cols * geo.cellWidth,
      cellHeight: rows * geo.cellHeight,
      columns: 2 * centreX,
      rows: 2 * centreY,
    };
  }
}
