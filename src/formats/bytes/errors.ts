import { InputError } from "../../core/errors.ts";
import { commandLine } from "../../platform/system.ts";
import type { Source } from "./source.ts";

/** A format, or a feature of one, that only another program can read. */
export class Unsupported extends InputError {
  readonly feature: string;
  /** The command that writes a readable copy. */
  readonly command: string;

  constructor(
    source: Source,
    feature: string,
    program: string = "gdal_translate -co COMPRESS=DEFLATE -co TILED=YES",
  ) {
    const command = `${program} ${commandLine([source.gdalPath])} converted.tif`;
    super(`${feature} is not supported. Convert the file with:\n${command}`);
    this.feature = feature;
    this.command = command;
  }
}
