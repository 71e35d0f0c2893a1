// The built-in pictures, as a page gets them. A bundler copies a file that is named in just this way.

import type { Image } from "../core/grid.ts";
import type { SceneImages } from "../terrain/source.ts";
import { browser } from "../window/viewer/dom.ts";

async function fetchImage(url: URL): Promise<Image> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} can't be fetched: ${response.status}.`);
  const bitmap = await createImageBitmap(await response.blob(), { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const canvas = Object.assign(browser.document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  context.drawImage(bitmap, 0, 0);
  return {
    width,
    height,
    data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer),
  };
}

export async function fetchSceneImages(): Promise<SceneImages> {
  const [ground, rock, waves, clouds, flake] = await Promise.all([
    new URL("../../assets/ground.png", import.meta.url),
    new URL("../../assets/cliff.png", import.meta.url),
    new URL("../../assets/waves.png", import.meta.url),
    new URL("../../assets/clouds.png", import.meta.url),
    new URL("../../assets/flake.png", import.meta.url),
  ].map(fetchImage));
  return { ground, rock, waves, clouds, flake };
}
