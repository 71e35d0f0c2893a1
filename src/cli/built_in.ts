// The valley and the cave, whose settings lie under the user's.

import { assetPath, readAssetText } from "../platform/assets.ts";
import type { CameraTuple } from "../options/start.ts";
import type { SceneOptions } from "../options/world.ts";

export interface BuiltInScene {
  readonly file: string;
  readonly options: SceneOptions;
  readonly camera: CameraTuple;
}

/** The scene with its heights retold in the user's `--heights`, so that its shore stays put. */
function inUnitsOf(scene: BuiltInScene, heights: SceneOptions["heights"]): BuiltInScene {
  const own = scene.options.heights;
  if (!heights || !own) return scene;
  const convert = (height: number): number =>
    heights[0] + (height - own[0]) * (heights[1] - heights[0]) / (own[1] - own[0]);
  const { water, skyHeight } = scene.options;
  const [col, row, alt, heading, pitch] = scene.camera;
  return {
    file: scene.file,
    options: {
      ...scene.options,
      water: typeof water === "number" ? convert(water) : water,
      skyHeight: skyHeight === undefined ? undefined : convert(skyHeight),
    },
    camera: [col, row, convert(alt), heading, pitch],
  };
}

export function builtInScene(name: "valley" | "cave", user: SceneOptions): BuiltInScene {
  const scenes = JSON.parse(readAssetText("scenes.json"));
  const { file, options, camera } = inUnitsOf(scenes[name], user.heights);
  return { file: assetPath(file), options: { ...options, ...user }, camera };
}
