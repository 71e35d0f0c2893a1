// Turns the table's options into what a film or an exploration opens with: reads the path file,
// and finds places on the map.

import { InputError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import type { ExploreOptions } from "../explore/options.ts";
import type { CameraPath } from "../explore/paths/path.ts";
import type { Georeference } from "../geo/georeference.ts";
import { LOOK } from "../options/look.ts";
import { valuesOf } from "../options/option.ts";
import { SESSION, type SessionOptions } from "../options/session.ts";
import { START, type StartOptions, tupleOf } from "../options/start.ts";
import type { SceneOptions } from "../options/world.ts";
import { readWholeFile } from "../platform/files.ts";

async function loadPath(file: string): Promise<CameraPath> {
  const { parsePath } = await import("../explore/paths/path_file.ts");
  const { decodeText } = await import("../formats/bytes/text.ts");
  try {
    return parsePath(decodeText(await readWholeFile(file)));
  } catch (error) {
    if (error instanceof InputError) error.message = `${printable(file)}: ${error.message}`;
    throw error;
  }
}

async function cellToGoTo(
  { goto, gotoXy }: StartOptions,
  geo: Georeference | null,
): Promise<ExploreOptions["goto"]> {
  const place = goto ?? gotoXy;
  if (!place) return undefined;
  if (!geo) {
    throw new InputError(
      "this map doesn't say where on Earth it lies, so there is no place to go to; " +
        "use --camera COL,ROW,ALT,HEADING,PITCH",
    );
  }
  const places = await (await import("../geo/place.ts")).openPlaces(geo);
  return goto ? places.cellOfLatLon(...place) : places.cellOfXy(...place);
}

export async function exploreOptionsOf(
  options: SceneOptions & StartOptions & SessionOptions,
  geo: Georeference | null,
): Promise<ExploreOptions> {
  const { camera, path, winter = false, snow = winter, music = winter } = options;
  return {
    ...valuesOf({ ...LOOK, ...START, ...SESSION }, options),
    snow,
    music,
    camera: camera && tupleOf(camera),
    goto: await cellToGoTo(options, geo),
    path: path === undefined ? undefined : await loadPath(path),
  };
}
