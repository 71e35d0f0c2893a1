// The files that a command reads.

import { assetPath } from "../../platform/assets.ts";
import { isPaletteFile } from "../../options/colour_table.ts";
import { kindOf } from "../../options/option.ts";
import { OPTIONS } from "../../options/table.ts";
import { INPUT, PICTURE } from "../../options/values.ts";
import { pathsRead } from "../../sources/inputs.ts";
import type { Invocation } from "../arguments.ts";

/** The files and folders that a command line names, and the folder of the built-in pictures. */
export async function inputsOf({ maps, options }: Invocation): Promise<string[]> {
  const named = Object.entries(options)
    .filter(([key]) => [INPUT, PICTURE].some((kind) => kind === kindOf(OPTIONS[key])))
    .flatMap(([, names]) => names as string | string[]);
  const { drape, palette } = options, table = isPaletteFile(palette) ? [palette] : [];
  const sources = drape === undefined ? maps : [...maps, drape];
  return [...await pathsRead(sources, options.earth), ...named, ...table, assetPath("")];
}
