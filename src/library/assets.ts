// The pictures and maps that come with the program.

import type { GreyImage, Image } from "../core/grid.ts";
import { withFile } from "../formats/bytes/disk.ts";
import { wholeArea } from "../formats/bytes/raster.ts";
import type { Source } from "../formats/bytes/source.ts";
import { openPng } from "../formats/image/png.ts";
import { loadImage } from "../formats/load.ts";
import type { PictureKey } from "../options/world.ts";
import { assetPath } from "../platform/assets.ts";
import type { SceneImages } from "../terrain/source.ts";

/** The paths of the user's own pictures. */
type UserImages = Readonly<Partial<Record<PictureKey, string>>>;

async function readGreys(source: Source): Promise<GreyImage> {
  const png = openPng(source), { width, height } = png, data = new Uint8Array(width * height);
  for await (const { top, samples } of png.blocks(wholeArea(png))) data.set(samples, top * width);
  return { width, height, data };
}

/** Loads the built-in pictures and the user's, all at once. A cave has its own kind of rock. */
export async function loadSceneImages(
  user: UserImages = {},
  cave: boolean = false,
): Promise<SceneImages> {
  const tiles = {
    ground: "ground",
    rock: cave ? "rock" : "cliff",
    waves: "waves",
    clouds: "clouds",
  };
  const pictures = { ...user, flake: user.flake ?? assetPath("flake.png") };
  const images: Record<string, Image | GreyImage> = {};
  await Promise.all([
    ...Object.entries(tiles).map(async ([name, file]: [string, string]): Promise<void> => {
      images[name] = await withFile(assetPath(`${file}.png`), readGreys);
    }),
    ...Object.entries(pictures).map(async ([name, path]): Promise<void> => {
      if (path !== undefined) images[name] = await loadImage(path);
    }),
  ]);
  return images as unknown as SceneImages;
}
