import type { Site } from "./query.ts";
import type { Terrain } from "./terrain.ts";

/** The same ground drawn at another exaggeration. Null keeps its own, and so does a cave. */
export function exaggerated(terrain: Terrain, exaggeration: number | null): Terrain {
  if (exaggeration === null || exaggeration === terrain.exaggeration || terrain.cave) {
    return terrain;
  }
  return { ...terrain, exaggeration, zScale: terrain.zScale / terrain.exaggeration * exaggeration };
}

export function exaggeratedSite(site: Site, exaggeration: number | null): Site {
  return { ...site, terrain: exaggerated(site.terrain, exaggeration) };
}
