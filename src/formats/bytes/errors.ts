import { InputError } from "../../core/errors.ts";
import type { Source } from "./source.ts";

const HIDDEN = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a file, or its name, made safe to print on one line. */
export function tame(text: string): string {
  return text.replace(HIDDEN, "?");
}

/** A scrap of a file, for a message. */
export function excerpt(text: string): string {
  return `"${tame(text.length > 24 ? `${text.slice(0, 24)}…` : text)}"`;
}

/** The source as one word of a shell command. */
function gdalWord(source: Source): string {
  const path = tame(source.gdalPath);
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

/** Refuses a feature by name, with the command that writes a readable copy. */
export function unsupported(
  source: Source,
  feature: string,
  command: string = "gdal_translate -co COMPRESS=DEFLATE -co TILED=YES",
): InputError {
  return new InputError(
    `${feature} is not supported. Convert the file with:\n` +
      `${command} ${gdalWord(source)} converted.tif`,
  );
}
