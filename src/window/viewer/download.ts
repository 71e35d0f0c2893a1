// P, in a page with no program behind it.

import type { ExploreOptions } from "../../explore/options.ts";
import { valuesOf } from "../../options/option.ts";
import { START } from "../../options/start.ts";
import type { View } from "../../scene/view.ts";
import { browser } from "../ui/dom.ts";
import type { PageRenderer } from "./page_renderer.ts";

const NAME = "ridgewalk.png";
/** By then the browser has read the picture, even if it asked the user first. */
const KEEP_MS = 60_000;

/** Returns what to tell the user. */
export async function downloadPicture(
  renderer: PageRenderer,
  view: View,
  options: ExploreOptions,
): Promise<string> {
  const { size: [width, height], samples } = valuesOf(START, options), { document } = browser;
  const { data } = await renderer.draw(view, { width, height, samples });
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(data), width), 0, 0);
  const href = URL.createObjectURL((await new Promise<Blob | null>((use) => canvas.toBlob(use)))!);
  Object.assign(document.createElement("a"), { href, download: NAME }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
  return `${NAME} is among your downloads.`;
}
