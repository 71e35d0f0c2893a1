// The P key.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Renderer } from "../../frame/renderer.ts";
import { InputError } from "../../core/errors.ts";
import type { View } from "../../scene/view.ts";
import { reasonOf } from "../messages.ts";
import type { Options } from "../../options/table.ts";
import { discard } from "../output.ts";

function* pictureNames(): Generator<string, never> {
  for (let number = 1;; number++) yield `ridgewalk-${String(number).padStart(3, "0")}.png`;
}

export function freePictureName(): string {
  return pictureNames().find((name: string): boolean => !existsSync(name))!;
}

/** Claiming a name and writing the file are one step, so no signal's listener comes between. */
function saveUnderNewName(png: Uint8Array): string {
  return pictureNames().find((name: string): boolean => {
    try {
      Deno.writeFileSync(name, png, { createNew: true });
      return true;
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists) return false;
      discard(name);
      throw new InputError(`can't write ${name} in this folder: ${reasonOf(error)}`);
    }
  })!;
}

/** Saves what `render` would draw for a view, in the folder where the user stands. */
export async function savePicture(
  renderer: Renderer,
  view: View,
  { size: [width, height], samples }: Options,
  signal: AbortSignal,
): Promise<string> {
  const data = (await renderer.draw(view, { width, height, samples })).data.slice();
  const { encodePng } = await import("../../formats/write/png.ts");
  const png = await encodePng({ width, height, data });
  signal.throwIfAborted();
  return `${saveUnderNewName(png)} in ${resolve()}`;
}
