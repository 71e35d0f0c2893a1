// The P key.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Renderer } from "../../frame/renderer.ts";
import type { View } from "../../scene/view.ts";
import type { Options } from "../../options/table.ts";
import { writeIfNew } from "../../platform/output.ts";

function* pictureNames(): Generator<string, never> {
  for (let number = 1;; number++) yield `ridgewalk-${String(number).padStart(3, "0")}.png`;
}

export function freePictureName(): string {
  return pictureNames().find((name: string): boolean => !existsSync(name))!;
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
  const name = pictureNames().find((name: string): boolean => writeIfNew(name, png));
  return `${name} in ${resolve()}`;
}
