import type { Site } from "./query.ts";
import type { Terrain } from "../terrain.ts";

/** The same ground drawn at another exaggeration. Null keeps its own, and so does a cave. */
export function exaggerated(terrain: Terrain, exaggeration: number | null): Terrain {
  if (exaggeration === null || exaggeration === terrain.exaggeration || terrain.cave) {
    return terrain;
  }
  return { ...terrain, exaggeration, zScale: terrain.zScale / terrain.exaggeration * exaggeration };
}

/** A walker who isn't a person keeps one height in ground units, and so gets fewer height units. */
export function exaggeratedSite<S extends Site>(site: S, exaggeration: number | null): S {
  const terrain = exaggerated(site.terrain, exaggeration), { defaults } = site;
  if (terrain === site.terrain) return site;
  const shrink = defaults.lifeSize ? 1 : site.terrain.zScale / terrain.zScale;
  return { ...site, terrain, defaults: { ...defaults, eyeHeight: defaults.eyeHeight * shrink } };
}
