// The kinds of file that `ridgewalk export` writes, by extension.

import { WHOLE_SIDE } from "../../formats/bytes/limits.ts";
import type { EXPORT } from "../../options/export.ts";
import { DEFAULT_MAX_SIZE } from "../../options/reading.ts";
import type { Options } from "../../options/table.ts";
import type { FileKind } from "../files/kinds.ts";
import { besideObj, type Write } from "./job.ts";

export interface Writer {
  /** The name and kind of the output, and then of any files that go beside it. */
  files(output: string, options: Options): readonly (readonly [string, FileKind])[];
  /** The options of exporting that it follows, besides `radius`. */
  readonly takes: readonly (keyof typeof EXPORT)[];
  /** Those of drawing that it follows, or speaks of itself; if left out, all. */
  readonly follows?: readonly (keyof Options)[];
  /** A part with more samples than this along a side is thinned, unless `--max-size` says. */
  readonly mostSide: number;
  load(): Promise<Write>;
}

/** Overlays count for any file, since they name places. */
const OF_SHAPE = [
  ...["cave", "heights", "cellSize", "voids", "outliers", "step", "exaggerate"],
  ...["goto", "gotoXy", "overlay", "route", "threads"],
] as (keyof Options)[];
const OF_SOLID = [...OF_SHAPE, "contours", "texture"] as const;
const OF_COLOURS = [
  ...["palette", "maxSlope", "slopeClasses", "drape", "opacity", "viewshed", "viewshedHeight"],
  ...["winter", "water", "lakes", "quality", "overlays"],
] as (keyof Options)[];

const MESH = {
  takes: ["maxError"],
  follows: [...OF_SOLID, ...OF_COLOURS],
  mostSide: DEFAULT_MAX_SIZE,
} as const;
const HEIGHTMAP = { takes: ["resize", "layer"], follows: OF_SHAPE, mostSide: WHOLE_SIDE } as const;

const TIFF: Writer = {
  ...HEIGHTMAP,
  files: (output, { layer }) => [[output, layer === "normal" ? "pictureTiff" : "valuesTiff"]],
  load: async () => (await import("./heightmaps.ts")).writeTiff,
};

export const WRITERS: Readonly<Record<string, Writer>> = {
  ".glb": {
    ...MESH,
    files: (output) => [[output, "glb"]],
    load: async () => (await import("./models.ts")).writeGlb,
  },
  ".obj": {
    ...MESH,
    files(output) {
      const [materials, texture] = besideObj(output);
      return [[output, "obj"], [materials, "mtl"], [texture, "png"]];
    },
    load: async () => (await import("./models.ts")).writeObj,
  },
  ".stl": {
    ...MESH,
    takes: ["maxError", "widthMm"],
    follows: OF_SOLID,
    files: (output) => [[output, "stl"]],
    load: async () => (await import("./models.ts")).writeStl,
  },
  ".html": {
    takes: [],
    mostSide: 2049,
    files: (output) => [[output, "page"]],
    load: async () => (await import("./page.ts")).writePage,
  },
  ".tif": TIFF,
  ".tiff": TIFF,
  ".png": {
    ...HEIGHTMAP,
    files: (output, { layer }) => [[output, layer === "normal" ? "png" : "deepPng"]],
    load: async () => (await import("./heightmaps.ts")).writePng,
  },
  ".r16": {
    ...HEIGHTMAP,
    files: (output) => [[output, "r16"]],
    load: async () => (await import("./heightmaps.ts")).writeR16,
  },
};
