// The files that come with the program.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export function assetPath(name: string): string {
  return fileURLToPath(new URL(`../../assets/${name}`, import.meta.url));
}

export function readAssetText(name: string): string {
  return readFileSync(assetPath(name), "utf8");
}

/** A file of a dependency, which is given as NAME@VERSION. The caller must import it too. */
export function readPackageFile(dependency: string, file: string): Uint8Array {
  // The packed program finds its dependencies in node_modules, by their names alone.
  const packed = !import.meta.url.endsWith(".ts");
  const name = packed ? dependency.replace(/@[\d.]+$/, "") : `npm:${dependency}`;
  return readFileSync(fileURLToPath(import.meta.resolve(`${name}/${file}`)));
}
