import { UsageError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import type { Invocation } from "./arguments.ts";

function isSameFile(one: string, other: string): boolean {
  try {
    return Deno.realPathSync(one) === Deno.realPathSync(other);
  } catch {
    return false; // One of them isn't there.
  }
}

/** `render map.png -o map.png` would put a picture of the map in place of the map. */
export function refuseToOverwriteInput(
  { map, options }: Invocation,
  flag: string,
  output: string,
): void {
  const { texture, waterTexture, skyTexture, snowTexture, drape, path } = options;
  for (const input of [map, texture, waterTexture, skyTexture, snowTexture, drape, path]) {
    if (input && isSameFile(input, output)) {
      throw new UsageError(
        `${flag} ${printable(output)} would replace an input; choose another name`,
      );
    }
  }
}
