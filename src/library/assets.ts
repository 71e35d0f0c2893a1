// The pictures and maps that come with the program.

import type { Image } from "../core/grid.ts";
import { loadImage } from "../formats/load.ts";
import type { PictureKey } from "../options/world.ts";
import { assetPath } from "../platform/assets.ts";
import type { SceneImages } from "../terrain/source.ts";

/** The paths of the user's own pictures. */
type UserImages = Readonly<Partial<Record<PictureKey, string>>>;

const BUILT_IN = ["ground", "waves", "clouds", "flake"];

/** Loads the built-in pictures and the user's, all at once. A cave has its own kind of rock. */
export async function loadSceneImages(
  user: UserImages = {},
  cave: boolean = false,
): Promise<SceneImages> {
  const paths = new Map([["rock", assetPath(cave ? "rock.png" : "cliff.png")]]);
  for (const name of BUILT_IN) paths.set(name, assetPath(`${name}.png`));
  for (const [name, path] of Object.entries(user)) if (path !== undefined) paths.set(name, path);
  const images: Record<string, Image> = {};
  await Promise.all(Array.from(paths, async ([name, path]: [string, string]): Promise<void> => {
    images[name] = await loadImage(path);
  }));
  return images as unknown as SceneImages;
}
