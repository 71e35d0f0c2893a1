import { InputError } from "../../core/errors.ts";
import { shellLine } from "../../core/shell.ts";
import { printable } from "../../core/text.ts";
import type { Source } from "./source.ts";

/** A scrap of a file, for a message. */
export function excerpt(text: string): string {
  return `"${printable(text.length > 24 ? `${text.slice(0, 24)}…` : text)}"`;
}

/** Refuses a feature by name, with the command that writes a readable copy. */
export function unsupported(
  source: Source,
  feature: string,
  command: string = "gdal_translate -co COMPRESS=DEFLATE -co TILED=YES",
): InputError {
  return new InputError(
    `${feature} is not supported. Convert the file with:\n` +
      `${command} ${shellLine([source.gdalPath])} converted.tif`,
  );
}
