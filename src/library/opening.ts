// Turns the table's options into what a film or an exploration opens with: reads the path file,
// and finds places on the map.

import { located } from "../core/errors.ts";
import { boxOf } from "../core/features.ts";
import { printable } from "../core/text.ts";
import { type ExploreOptions, fromAbove, modeOf } from "../explore/options.ts";
import type { CameraPath } from "../explore/paths/path.ts";
import type { Georeference } from "../geo/georeference.ts";
import { cellOfPlace, openPlaces } from "../geo/place.ts";
import { isPaletteFile } from "../options/colour_table.ts";
import { type LayerOptions, NOON } from "../options/layers.ts";
import { LOOK, type LookOptions } from "../options/look.ts";
import { valuesOf } from "../options/option.ts";
import { parsePlace, parsePlacedCamera, type Place } from "../options/places.ts";
import { SESSION, type SessionOptions } from "../options/session.ts";
import { type Camera, destinationOf, START, type StartOptions, tupleOf } from "../options/start.ts";
import type { SceneOptions } from "../options/world.ts";
import { readWholeFile } from "../platform/files.ts";
import type { PlacedOverlays } from "./layers/overlays.ts";

async function parseFile<T>(file: string, parse: (text: string) => T): Promise<T> {
  const { decodeText } = await import("../formats/bytes/text.ts");
  try {
    return parse(decodeText(await readWholeFile(file)));
  } catch (error) {
    throw located(error, printable(file));
  }
}

async function loadPath(file: string): Promise<CameraPath> {
  return await parseFile(file, (await import("../explore/paths/path_file.ts")).parsePath);
}

/** The option `palette`, with any file that it names read. */
export async function paletteOf(given: LookOptions["palette"]): Promise<LookOptions["palette"]> {
  if (!isPaletteFile(given)) return given;
  const { parseColourTable } = await import("../formats/colour_table.ts");
  return await parseFile(given, (text: string) => parseColourTable(given, text));
}

type Start = Pick<ExploreOptions, "camera" | "goto" | "look" | "lookAt" | "keepsGuess">;

/** The heading on the map's grid that points to true north, at a cell or else in the middle. */
async function northAt(
  geo: Georeference | null,
  cell?: readonly [number, number],
): Promise<number> {
  if (geo?.crs.kind !== "plane") return 0;
  return (await openPlaces(geo)).describe(...cell ?? [geo.columns / 2, geo.rows / 2]).north;
}

async function cameraIn(camera: Camera | string, geo: Georeference | null): Promise<Start> {
  if (typeof camera !== "string") return { camera: tupleOf(camera), keepsGuess: true };
  const { place, alt, heading, pitch } = parsePlacedCamera(camera)!;
  const cell = await cellOfPlace(place, geo, true);
  const north = place.system === "geo" ? await northAt(geo, cell) : 0;
  return { camera: [...cell, alt, heading + north, pitch] };
}

/** Where to start, in the map's cells and by its grid's north. */
async function startOf(options: StartOptions, geo: Georeference | null): Promise<Start> {
  if (options.camera) return await cameraIn(options.camera, geo);
  const cellOf = async (place: Place | undefined): Promise<Start["goto"]> =>
    place && await cellOfPlace(place, geo);
  const goto = await cellOf(destinationOf(options));
  const lookAt = await cellOf(parsePlace(options.lookAt, "geo"));
  if (options.look === undefined) return { goto, lookAt };
  const [heading, pitch] = [options.look].flat();
  return { goto, look: { heading: heading + await northAt(geo, goto), pitch } };
}

/** Where the overlays would have the camera be, unless the options say. */
function startAmong(
  { overlays, route }: PlacedOverlays,
  { camera, goto, gotoXy, lookAt, path, tour, view = "fly" }: StartOptions,
  framed: boolean,
): Pick<ExploreOptions, "route" | "goto" | "around"> {
  if ((camera ?? goto ?? gotoXy ?? lookAt ?? path) !== undefined) return {};
  if (route && view === "fly" && !tour) return { route };
  const parts = route
    ? [route]
    : overlays.flatMap(({ features }) => features.flatMap(({ parts }) => parts));
  if (parts.length === 0 || !route && !framed) return {};
  return view === "walk" ? { goto: [parts[0][0], parts[0][1]] } : { around: boxOf(parts) };
}

/** With `framed`, it opens on the overlays rather than on the whole map. */
export async function exploreOptionsOf(
  options: SceneOptions & StartOptions & SessionOptions & Pick<LayerOptions, "date">,
  geo: Georeference | null,
  placed?: PlacedOverlays,
  framed: boolean = false,
): Promise<ExploreOptions> {
  const { winter = false, snow = winter, music = winter } = options;
  const view = modeOf(options), start = await startOf(options, geo);
  const { camera: _camera, goto: _goto, look: _look, lookAt: _lookAt, ...plain } = valuesOf({
    ...LOOK,
    ...START,
    ...SESSION,
  }, options);
  const path = options.path === undefined ? undefined : await loadPath(options.path);
  return {
    ...plain,
    palette: await paletteOf(options.palette),
    ...options.date && { realSun: true, time: options.time ?? NOON },
    ...geo && geo.crs.kind !== "plane" && !options.cellSize && { geo },
    snow,
    music,
    path,
    view,
    ...options.view === "top" ? fromAbove(start) : start,
    ...placed && startAmong(placed, { ...options, view }, framed),
  };
}
