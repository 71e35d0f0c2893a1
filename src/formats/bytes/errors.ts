import { InputError } from "../../core/errors.ts";
import { commandLine } from "../../platform/system.ts";
import type { Source } from "./source.ts";

/** Refuses a feature by name, with the command that writes a readable copy. */
export function unsupported(
  source: Source,
  feature: string,
  command: string = "gdal_translate -co COMPRESS=DEFLATE -co TILED=YES",
): InputError {
  return new InputError(
    `${feature} is not supported. Convert the file with:\n` +
      `${command} ${commandLine([source.gdalPath])} converted.tif`,
  );
}
