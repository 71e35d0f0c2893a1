// The `render` command that draws a view again.

import { shellFile } from "../../core/shell.ts";
import type { Checkpoint } from "../../explore/explorer.ts";
import type { Georeference } from "../../geo/georeference.ts";
import { openPlaces } from "../../geo/place.ts";
import { wrap } from "../../math/scalar.ts";
import { FIGURE } from "../../options/figure.ts";
import { LOOK_KEYS, lookOf } from "../../options/look.ts";
import type { OptionStage } from "../../options/option.ts";
import { type Camera, tupleOf } from "../../options/start.ts";
import { OPTIONS, wordsOf } from "../../options/table.ts";
import type { Invocation } from "../arguments.ts";

interface LastView extends Pick<Checkpoint, "view" | "flat"> {
  /** Its camera as `geoCamera` gives it. */
  readonly placed?: string;
}

/** Enough to tell thousandths of the finest cells apart. */
const MOST_DECIMALS = 12;

/**
 * A camera on a map of the whole world, by latitude and longitude in the fewest digits that give its
 * very cell; undefined if none do. Cells alone don't tell where to look for a set's first tile.
 */
export async function geoCamera(camera: Camera, geo: Georeference): Promise<string | undefined> {
  const places = await openPlaces(geo), exact = places.latLonOf(camera.col, camera.row);
  for (let decimals = 0; exact && decimals <= MOST_DECIMALS; decimals++) {
    const [latitude, longitude] = exact.map((degrees) => Number(degrees.toFixed(decimals)));
    const [col, row] = places.cellOrNull({ system: "geo", at: [latitude, longitude] }) ?? [NaN];
    if (row === camera.row && wrap(col, geo.columns) === wrap(camera.col, geo.columns)) {
      return `geo:${[latitude, longitude, ...tupleOf(camera).slice(2)]}`;
    }
  }
}

/** The options that exploring can't change, and that `render` needs as they were given. */
function isFixed(key: string): boolean {
  const stages: OptionStage[] = ["reading", "world"];
  return stages.includes(OPTIONS[key].stage) || key === "size" || key === "samples" ||
    key in FIGURE;
}

/** The options that give this view, where `render` wouldn't choose the same without them. */
function optionsOf({ view, flat, placed }: LastView, { options }: Invocation): [string, unknown][] {
  const usual = lookOf({ snow: options.winter }, null);
  const changed = LOOK_KEYS.filter((key) => key !== "water" && view[key] !== usual[key]);
  return Object.entries({
    camera: placed ?? (flat ? view.camera : `cell:${tupleOf(view.camera)}`),
    view: view.block ? "orbit" : undefined,
    water: options.cave ? undefined : view.water ?? "off",
    ...Object.fromEntries(changed.map((key) => [key, view[key]])),
    frames: view.frame > 0 ? [view.frame, view.frame] : undefined,
    still: view.frame === 0 && options.still || undefined,
  }).filter(([, value]) => value !== undefined);
}

/** The words after `ridgewalk`. `output` is the picture's name. */
export function renderWords(invocation: Invocation, last: LastView, output: string): string[] {
  const { maps, options, given } = invocation;
  const fixed = Object.entries(options).filter(([key]) => given.has(key) && isFixed(key));
  const words = [...fixed, ...optionsOf(last, invocation)].flatMap(([key, value]) =>
    wordsOf(key, value)
  );
  return ["render", ...maps.map(shellFile), ...words, "-o", output];
}
