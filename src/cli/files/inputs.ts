// The files that a command reads.

import { assetPath } from "../../library/assets.ts";
import type { Invocation } from "../arguments.ts";

/** The files and folders that a command line names, and the folder of the built-in pictures. */
export function inputsOf({ map, options }: Invocation): string[] {
  const { texture, waterTexture, skyTexture, snowTexture, drape, path } = options;
  return [map, texture, waterTexture, skyTexture, snowTexture, drape, path, assetPath("")]
    .filter((name) => typeof name === "string");
}
