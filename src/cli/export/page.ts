// `export -o page.html`.

import { basename } from "node:path";
import { InputError } from "../../core/errors.ts";
import type { GreyImage } from "../../core/grid.ts";
import type { Drape } from "../../core/layers.ts";
import { arrive } from "../../explore/arrival.ts";
import { openingNotes } from "../../explore/camera/start.ts";
import type { ExploreOptions } from "../../explore/options.ts";
import { definitionOf } from "../../geo/transform.ts";
import { FIGURE } from "../../options/figure.ts";
import { flagOf } from "../../options/table.ts";
import { buildWorld } from "../../scene/world.ts";
import { roughly } from "../../terrain/statistics.ts";
import { compactHeights, compactImage, roundingOf } from "../../web/compact.ts";
import { converted } from "../../web/contents.ts";
import { pageOf } from "../../web/html.ts";
import type { Contents, ExportJob } from "./job.ts";

/** A page bakes one surface, which shows no more of a drape's pixels than this each way. */
const MOST_DRAPED = 2560;

/** The close-up grain is noise, which doesn't pack. In 16 greys it looks the same at half the size. */
function inFewGreys({ width, height, data }: GreyImage): GreyImage {
  return { width, height, data: data.map((grey) => (grey & 240) + 8) };
}

function fitted(drape: Drape, notes: string[]): Drape {
  if (drape.picture === null) {
    throw new InputError(
      "a page fetches nothing, so it can't be draped with a tile set. Give --drape one picture.",
    );
  }
  const { levels, lattice, period } = drape.picture;
  const first = levels.findIndex(({ width, height }) => Math.max(width, height) <= MOST_DRAPED);
  const shrunk = (pixels: number): number => pixels / 2 ** first;
  if (first > 0) notes.push(`The drape is kept ${2 ** first} times coarser; --crop keeps more.`);
  return {
    ...drape,
    density: [shrunk(drape.density[0]), shrunk(drape.density[1])],
    picture: {
      ...drape.picture,
      levels: levels.slice(first),
      lattice: { ...lattice, points: lattice.points.map(shrunk) },
      period: period && shrunk(period),
    },
  };
}

/** The page is for other people, so it keeps no folder's name. */
function withoutFolders<Options extends Pick<ExploreOptions, "palette">>(
  options: Options,
): Options {
  const { palette } = options;
  if (typeof palette === "string") return { ...options, palette: basename(palette) };
  return { ...options, palette: palette && { ...palette, file: basename(palette.file) } };
}

export async function writePage({ invocation, scene, notes }: ExportJob): Promise<Contents[]> {
  const { grid, images, drape, options } = scene.source;
  const source = {
    ...scene.source,
    tiles: undefined,
    images: { ...images, ground: inFewGreys(images.ground), rock: inFewGreys(images.rock) },
    drape: drape && fitted(drape, notes),
    options: withoutFolders(options),
  };
  const explore = withoutFolders({ ...scene.explore, notices: scene.notes });
  // Whatever the page would guess or refuse is said now, to the one who can change it.
  const { world, options: opening } = await arrive(buildWorld(source), explore);
  notes.push(...world.notes, ...openingNotes(world, opening));

  const step = roundingOf(grid.values);
  if (step > 0) notes.push(`The page's heights are rounded to steps of ${roughly(step, 2)}.`);
  const compact = (values: Float32Array): unknown => compactHeights(values, grid.width, step);
  const crs = scene.geo &&
    { ...scene.geo.crs, epsg: undefined, definition: await definitionOf(scene.geo.crs) };
  const title = invocation.options.title?.replaceAll("\\n", "\n");
  for (const key of Object.keys(FIGURE)) {
    if (key === "title" || !invocation.given.has(key)) continue;
    notes.push(`${flagOf(key)} is for pictures, and is left out of a page.`);
  }
  const page = pageOf(title?.split("\n")[0] ?? scene.title, {
    title,
    source: converted(source, compact, compactImage),
    explore,
    geo: crs && { ...scene.geo!, crs },
  });
  return [new TextEncoder().encode(page)];
}
