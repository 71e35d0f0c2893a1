// The files that come with the program.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export function assetPath(name: string): string {
  return fileURLToPath(new URL(`../../assets/${name}`, import.meta.url));
}

export function readAssetText(name: string): string {
  return readFileSync(assetPath(name), "utf8");
}
