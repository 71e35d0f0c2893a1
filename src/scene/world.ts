import type { Overlay } from "../core/features.ts";
import type { CellArea } from "../core/grid.ts";
import type { Drape, SunDay } from "../core/layers.ts";
import { valuesOf } from "../options/option.ts";
import { WORLD, type WorldOptions } from "../options/world.ts";
import { type ColourMap, colourMapOf } from "../raster/sampling/colour_map.ts";
import { type DetailTexture, detailTextureOf } from "../raster/sampling/detail_texture.ts";
import type { ChunkLayout } from "../terrain/chunks/layout.ts";
import { LoadedGround } from "../terrain/chunks/loaded_ground.ts";
import { coverOfChunks, layoutOf, overviewOf, spacingOf, spanOf } from "../terrain/chunks/plan.ts";
import { chooseCover, type Cover } from "../terrain/measure/cover.ts";
import { chooseDefaults, walkerFor } from "../terrain/measure/defaults.ts";
import { exaggeratedSite } from "../terrain/query/exaggerate.ts";
import { withLakes } from "../terrain/measure/find_lakes.ts";
import { buildDetailTree, type DetailTree } from "../terrain/lod/detail_tree.ts";
import { measureTerrain } from "../terrain/measure/measure.ts";
import { Pyramid } from "../terrain/pyramid/pyramid.ts";
import { type Viewshed, viewshedFor } from "../terrain/sight/viewshed.ts";
import type { WorldSource } from "../terrain/source.ts";
import { withoutTerraces } from "../terrain/measure/terraces.ts";
import { type Defaults, edgesOf, type Extent, extentOf, type Terrain } from "../terrain/terrain.ts";
import { buildCave, type Cave } from "./cave_maps.ts";
import { planSnowfall, type Snowfall } from "./snowfall.ts";
import type { View } from "./view.ts";

/** A map made ready to draw: plain data, built once, with its arrays in shared memory. */
export interface World {
  /** The ground; or, for a map in chunks, the overview that its figures are taken from. */
  readonly terrain: Terrain;
  readonly extent: Extent;
  /** The map's outermost cells. */
  readonly edges: CellArea;
  /** The width of the landscape that clouds and haze go by, in ground units. */
  readonly span: number;
  /** Set for a map that is too large for one grid. */
  readonly chunks: ChunkLayout | null;
  /** Its heights. They alone aren't plain data, and other threads are given null. */
  readonly loaded: LoadedGround | null;
  readonly defaults: Defaults;
  readonly options: WorldOptions;
  /** What was guessed, to tell the user. */
  readonly notes: readonly string[];
  readonly tree: DetailTree;
  /** The heights that slopes are lit by: the terrain's, smoothed if they come in coarse steps. */
  readonly relief: Float32Array;
  readonly cover: Cover;
  /** The ground distance after which the close-up texture repeats. */
  readonly textureSize: number;
  readonly fileSize: readonly [number, number];
  readonly ground: DetailTexture;
  readonly rock: DetailTexture;
  readonly waves: DetailTexture;
  readonly clouds: DetailTexture;
  readonly texture: ColourMap | null;
  readonly waterTexture: ColourMap | null;
  readonly skyTexture: ColourMap | null;
  readonly drape: Drape | null;
  readonly viewshed: Viewshed | null;
  /** The real sun, where a date is given. */
  readonly sun: SunDay | null;
  /** A later one is drawn over those before it. */
  readonly overlays: readonly Overlay[];
  readonly snow: Snowfall;
  readonly cave: Cave | null;
  /** Set where light is traced for each sample, and so is left out of the baked surface. */
  readonly traced?: true;
}

/** The close-up texture repeats after this many samples. */
const TEXTURE_CELLS = 7;

function worldOfGrid(source: WorldSource): World & { notes: string[] } {
  const { options, images, fileSize } = source;
  const notes: string[] = [];
  const terrain = withLakes(source, measureTerrain(source, notes), notes);
  const extent = extentOf(terrain);
  const defaults = chooseDefaults(source, terrain, notes);
  const eyeHeight = defaults.eyeHeight * terrain.zScale;
  const surfaces = terrain.cave ? [terrain.heights, terrain.cave.ceiling] : [terrain.heights];
  return {
    terrain,
    extent,
    edges: edgesOf(terrain),
    span: extent.side,
    chunks: null,
    loaded: null,
    defaults,
    options: valuesOf(WORLD, options),
    notes,
    tree: buildDetailTree(terrain, surfaces),
    relief: withoutTerraces(source, terrain),
    cover: chooseCover(source, terrain, notes),
    textureSize: Math.min(TEXTURE_CELLS * Math.sqrt(extent.dx * extent.dy), extent.side / 8),
    fileSize,
    ground: detailTextureOf(images.ground),
    rock: detailTextureOf(images.rock),
    waves: detailTextureOf(images.waves),
    clouds: detailTextureOf(images.clouds),
    texture: images.texture ? colourMapOf(images.texture, true, 2048) : null,
    waterTexture: images.waterTexture ? colourMapOf(images.waterTexture, true, 1024) : null,
    skyTexture: images.skyTexture ? colourMapOf(images.skyTexture, true, 1024) : null,
    drape: source.drape ?? null,
    viewshed: viewshedFor(source, { terrain, defaults }, notes),
    sun: source.sun ?? null,
    overlays: source.overlays ?? [],
    snow: planSnowfall(options, images.flake, eyeHeight),
    cave: buildCave(source, terrain, eyeHeight, notes),
  };
}

export function buildWorld(source: WorldSource): World {
  const world = worldOfGrid(overviewOf(source)), { terrain, notes } = world;
  const chunks = layoutOf(source, terrain, notes);
  if (chunks === null) return world;
  const span = spanOf(terrain), spacing = spacingOf(chunks, terrain);
  const curved = chunks.endless && terrain.metric ? "always" : world.defaults.curved;
  const defaults = { ...world.defaults, curved, ...walkerFor(terrain, spacing, spacing, span) };
  return {
    ...world,
    edges: chunks.edges,
    span,
    chunks,
    loaded: new LoadedGround(new Pyramid(source.tiles!), chunks),
    defaults,
    cover: coverOfChunks(world.cover, chunks, terrain),
    textureSize: TEXTURE_CELLS * spacing,
    snow: planSnowfall(source.options, source.images.flake, defaults.eyeHeight * terrain.zScale),
  };
}

/** Whom a world's source asks to be credited, if anyone. */
export function creditOf({ loaded }: World): string[] {
  const credit = loaded?.pyramid.facts.credit;
  return credit ? [credit] : [];
}

/** A world at another exaggeration. It shares the world's memory, so any frame can afford it. */
export function exaggeratedWorld(world: World, exaggeration: number | null): World {
  const { terrain, defaults } = exaggeratedSite(world, exaggeration);
  if (terrain === world.terrain) return world;
  const gain = Math.max(1, terrain.zScale / world.terrain.zScale);
  const errors = world.tree.errors.map((error) => error * gain);
  return {
    ...world,
    terrain,
    defaults,
    extent: extentOf(terrain),
    tree: { ...world.tree, errors },
  };
}

/** A world at the exaggeration that a view gives or guesses. */
export function worldAsDrawn(world: World, view: View): World {
  return exaggeratedWorld(world, view.exaggerate ?? view.guessedExaggeration);
}
