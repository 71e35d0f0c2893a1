// The questions of `info` that need the ground all around, for which the map is opened as for drawing.

import { loadSceneImages } from "../../library/assets.ts";
import { withViewer } from "../../library/layers/layers.ts";
import { openMap } from "../../sources/open.ts";
import { overviewOf } from "../../terrain/chunks/plan.ts";
import { chooseDefaults } from "../../terrain/measure/defaults.ts";
import { measureTerrain } from "../../terrain/measure/measure.ts";
import { isSunlit } from "../../terrain/sight/sunlight.ts";
import { type Cell, readSurroundings } from "../../terrain/sight/surroundings.ts";
import { isSeen, sightCurvature, viewshedFor } from "../../terrain/sight/viewshed.ts";
import type { WorldSource } from "../../terrain/source.ts";
import type { Invocation } from "../arguments.ts";
import { sourceOptionsOf } from "../maps.ts";
import { mapPartOf } from "../scene.ts";

/** Each gives null where it can't be known. */
export interface Sight {
  isVisible(cell: Cell): boolean | null;
  /** `sun` is its azimuth from the grid's north, and its elevation. */
  isSunlit(cell: Cell, sun: readonly [number, number]): Promise<boolean | null>;
}

/** In tiles, the ground that may shade a place is read in full this many samples out. */
const SHADE_REACH = 192;

/** What is guessed is added to `notes`. */
export async function openSight(invocation: Invocation, notes: string[]): Promise<Sight> {
  const { maps, options } = invocation;
  const map = await openMap(maps, sourceOptionsOf(invocation));
  const plain: WorldSource = { ...mapPartOf(map), images: await loadSceneImages(), options };
  const source = options.viewshed === undefined ? plain : await withViewer(plain, map.geo, options);
  const overview = overviewOf(source), terrain = measureTerrain(overview, notes);
  const site = { terrain, defaults: chooseDefaults(overview, terrain, []) };
  const viewshed = viewshedFor(source, site, notes), curvature = sightCurvature(site, options);
  return {
    isVisible: (cell: Cell): boolean | null => viewshed && isSeen(viewshed, cell),
    async isSunlit(cell: Cell, sun: readonly [number, number]): Promise<boolean | null> {
      const ground = source.tiles ? await readSurroundings(source, cell, SHADE_REACH) : [terrain];
      return isSunlit(ground, cell, sun, curvature);
    },
  };
}
