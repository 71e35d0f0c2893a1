// What has to be known of the place where a film or an exploration opens, before it can open.

import { clamp, length } from "../math/scalar.ts";
import type { World } from "../scene/world.ts";
import { SEA_NOTE, walkerFor } from "../terrain/measure/defaults.ts";
import { spacingOf } from "../terrain/chunks/plan.ts";
import { isDryDepression } from "../terrain/measure/depression.ts";
import type { Cell } from "../terrain/sight/surroundings.ts";
import { roughly } from "../terrain/statistics.ts";
import { edgesOf, sampleAt, type Terrain } from "../terrain/terrain.ts";
import { colliderFor } from "./camera/colliders.ts";
import { opensInOrbit, startView } from "./camera/start.ts";
import { formatLength } from "./hud/readings.ts";
import type { ExploreOptions } from "./options.ts";
import { followRoute } from "./paths/route.ts";

/** Exploring waits this many milliseconds at most for the ground at its start. */
export const PATIENCE_MS = 2000;

/** From a void, this many places at most are surveyed in search of ground to stand on. */
const MOST_SURVEYS = 4;

export interface Arrival {
  /** The same world, with the ground around the start at hand, and notes on the place. */
  readonly world: World;
  readonly options: ExploreOptions;
}

function cellGiven({ path, camera, goto, lookAt }: ExploreOptions): Cell | undefined {
  const given = path?.keys[0].camera ?? camera ?? goto ?? lookAt;
  return given && [given[0], given[1]];
}

/** The options, with a path that follows their route, or a place in the middle of what to show. */
async function amongOverlays(world: World, options: ExploreOptions): Promise<ExploreOptions> {
  const { route, around } = options, { west, east, north, south } = world.edges;
  if (route) return { ...options, path: await followRoute(world, route, options) };
  if (!around) return options;
  const cols = [around[0], around[2]].map((col) => clamp(col, west, east));
  const rows = [around[1], around[3]].map((row) => clamp(row, north, south));
  const goto = [(cols[0] + cols[1]) / 2, (rows[0] + rows[1]) / 2] as const;
  return {
    ...options,
    goto,
    around: [cols[0], rows[0], cols[1], rows[1]],
    view: options.view ?? (options.tour ? undefined : "orbit"),
  };
}

/** A map in chunks is surveyed around its start, so a start has to be chosen first, from afar. */
function withStart(world: World, options: ExploreOptions): ExploreOptions {
  const { chunks } = world, { path, camera, goto, lookAt } = options;
  if (!chunks || path || camera || goto) return options;
  if (opensInOrbit(world, options) && (lookAt || !chunks.endless)) return options;
  if (chunks.endless) {
    return {
      ...options,
      goto: chunks.home,
      view: options.view ?? (options.tour ? undefined : "orbit"),
    };
  }
  if (options.tour) return options;
  const { col, row } = startView(world, { ...options, view: "walk" }).camera;
  return { ...options, goto: [col, row] };
}

async function surveyed(
  world: World,
  cell: Cell,
  target?: Cell,
  patience?: number,
): Promise<World> {
  const { terrain, span, chunks } = world;
  const places = [cell, ...target ? [target] : []];
  const [around, ...others] = await Promise.all(
    places.map((place: Cell) => world.loaded!.survey(terrain, span, place, patience)),
  );
  const loaded = others.reduce((all, other) => all.with(other), around), [finest] = around.surveyed;
  // Where the data is fine enough, the walker is a person.
  const spacing = Math.min(
    spacingOf(chunks!, terrain),
    finest ? finest.cellX * finest.stride : Infinity,
  );
  const walker = chunks!.endless ? walkerFor(terrain, spacing, spacing, span) : {};
  // On a map of the whole world, the sea is worth a note only where it may be seen.
  const inland = loaded.landscape?.heights.every((height: number): boolean => height > 0);
  const notes = world.notes.filter((note: string): boolean => !inland || note !== SEA_NOTE);
  return { ...world, loaded, notes, defaults: { ...world.defaults, ...walker } };
}

/**
 * A walker who is sent into a void stands on the nearest ground instead. From afar its edge is known
 * only roughly, so each place where it seems to be is surveyed too.
 */
async function besideVoid(
  world: World,
  options: ExploreOptions,
  [col, row]: Cell,
  patience?: number,
): Promise<World> {
  let { loaded } = world, last = { col, row };
  for (let round = 0; loaded && round < MOST_SURVEYS; round++) {
    const collider = colliderFor({ ...world, loaded }, options), { land } = collider;
    const spot = collider.nearestStand({ col, row }, true);
    if (!land.holds({ col, row }) || spot.col === last.col && spot.row === last.row) break;
    last = spot;
    const around = await loaded.survey(world.terrain, world.span, [spot.col, spot.row], patience);
    loaded = loaded.with(around);
  }
  return loaded === world.loaded ? world : { ...world, loaded };
}

/** Says so if a walk can't start at the place that was asked for. */
function withDetourNoted(world: World, options: ExploreOptions): World {
  const { goto, view, camera, path, tour } = options;
  const onFoot = view !== "fly" && !opensInOrbit(world, options) && !camera && !path && !tour;
  if (!goto || !onFoot) return world;
  const collider = colliderFor(world, options), { land, enclosed } = collider;
  const place = { col: goto[0], row: goto[1] }, spot = collider.nearestStand(place, true);
  const cells = length(spot.col - place.col, spot.row - place.row);
  if (!land.holds(place) || cells <= land.terrainAt(spot).stride) return world;
  const note = `There is no ${enclosed ? "room" : "data"} at that place, so the walk starts ` +
    `${formatLength(land, land.distance(place, spot))} from it.`;
  return { ...world, notes: [...world.notes, note] };
}

/** Says so if a camera was given under the ground, where it sees little or nothing. */
function withBurialNoted(world: World, options: ExploreOptions): World {
  const { camera, view, path, tour } = options;
  if (!camera || view === "walk" || path || tour) return world;
  const { land, enclosed } = colliderFor(world, options), [col, row, alt] = camera;
  const ground = land.ground({ col, row });
  if (enclosed || !land.holds({ col, row }) || !(alt < ground)) return world;
  // Between samples, the ground that is drawn may be a little lower.
  if (!(alt < land.nearestHeight({ col, row }))) return world;
  const note = `The camera is under the ground, which is at ${roughly(ground, 5)} there; ` +
    "--view walk stands on it.";
  return { ...world, notes: [...world.notes, note] };
}

/** Whether the sea that was guessed would flood a start that is on dry land. */
function floodsStart(world: World, options: ExploreOptions, [col, row]: Cell): boolean {
  // Cameras and paths in bare cells were stored with the sea where it is.
  const stored = (options.path ?? options).keepsGuess && !world.chunks?.endless;
  if (stored || options.water !== undefined || !world.defaults.mayBeDry) return false;
  const grids = (world.loaded?.surveyed ?? [world.terrain]).filter((terrain: Terrain): boolean => {
    const { west, east, north, south } = edgesOf(terrain);
    return col >= west && col <= east && row >= north && row <= south;
  });
  if (grids.length === 0 || !(grids[0].heights[sampleAt(grids[0], col, row)] < 0)) return false;
  // The finest grid that can tell decides.
  const verdicts = grids.map((terrain) => isDryDepression(terrain, sampleAt(terrain, col, row)));
  return verdicts.find((dry: boolean | null): boolean => dry !== null) ?? false;
}

/**
 * The result depends on the map and the options alone. With `patience`, it goes on after that many
 * milliseconds with what has come; without, it rejects if any ground can't be had.
 */
export async function arrive(
  whole: World,
  wanted: ExploreOptions,
  patience?: number,
): Promise<Arrival> {
  const options = withStart(whole, await amongOverlays(whole, wanted)), cell = cellGiven(options);
  if (cell === undefined) return { world: whole, options };
  const there = whole.loaded ? await surveyed(whole, cell, options.lookAt, patience) : whole;
  const standing = await besideVoid(there, options, cell, patience);
  const world = withBurialNoted(
    withDetourNoted(standing, { ...options, goto: wanted.goto }),
    options,
  );
  if (!floodsStart(world, options, cell)) return { world, options };
  const note =
    "The start is dry land below sea level, so the sea is left out; --water 0 floods it.";
  const notes = [...world.notes.filter((other: string): boolean => other !== SEA_NOTE), note];
  return { world: { ...world, notes }, options: { ...options, water: "off" } };
}
