// The P key.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Renderer } from "../../frame/renderer.ts";
import type { Georeference } from "../../geo/georeference.ts";
import { collectGarbage } from "../../platform/garbage.ts";
import type { World } from "../../scene/world.ts";
import type { View } from "../../scene/view.ts";
import type { Options } from "../../options/table.ts";
import { writeIfNew } from "../../platform/output.ts";

function* pictureNames(): Generator<string, never> {
  for (let number = 1;; number++) yield `ridgewalk-${String(number).padStart(3, "0")}.png`;
}

export function freePictureName(): string {
  return pictureNames().find((name: string): boolean => !existsSync(name))!;
}

export interface PictureSource {
  readonly world: World;
  readonly geo: Georeference | null;
  /** One that has the world already, if there is any. */
  readonly renderer?: Renderer;
}

/** Saves what `render` would draw for a view, in the folder where the user stands. */
export async function savePicture(
  { world, geo, renderer: live }: PictureSource,
  view: View,
  options: Options,
  signal: AbortSignal,
): Promise<string> {
  const [{ Figure }, { forStills }, { defaultThreads, Renderer }, { encodePng }] = await Promise
    .all([
      import("../../library/figure.ts"),
      import("../../frame/finish.ts"),
      import("../../frame/renderer.ts"),
      import("../../formats/write/png.ts"),
    ]);
  const { size: [width, height], samples } = options, still = forStills(world);
  const figure = await Figure.open(options, {
    world,
    geo,
    size: { width, height, samples },
    look: view,
  });
  signal.throwIfAborted();
  // Traced light takes seconds and a bake of its own, so it gets threads of its own too.
  const own = live && still === world
    ? null
    : new Renderer({ threads: options.threads ?? defaultThreads() });
  const close = (): void => own?.close();
  own?.load(still);
  signal.addEventListener("abort", close);
  try {
    const data = (await figure.draw(own ?? live!, view)).data.slice();
    const png = await encodePng({ width, height, data });
    signal.throwIfAborted();
    const name = pictureNames().find((name: string): boolean => writeIfNew(name, png));
    return [`${name} in ${resolve()}`, ...figure.notes].join(". ");
  } finally {
    signal.removeEventListener("abort", close);
    close();
    if (own) collectGarbage();
  }
}
