// The `render` command that draws a view again.

import { tupleOf } from "../../explore/paths/path.ts";
import { formatTime, type View } from "../../scene/view.ts";
import type { Invocation } from "../arguments.ts";
import { flagOf, OPTIONS, SCENERY_KEYS } from "../../options/table.ts";
import { shellFile } from "../../core/shell.ts";

/** Each key's text, `true` for a switch that is on, and `false` for a flag to leave out. */
type Flags = Record<string, string | boolean>;

/** What keys and recordings can change, as it stands in the view. */
function liveFlags(view: View, { options }: Invocation): Flags {
  return {
    camera: tupleOf(view.camera).join(","),
    view: view.block && "orbit",
    fov: view.fov !== Number(OPTIONS.fov.preset) && String(view.fov),
    water: !options.cave && String(view.water ?? "off"),
    time: view.time !== null && formatTime(view.time),
    wireframe: view.wireframe,
    noReflection: !view.reflection,
    snow: view.snow && !options.winter,
    noSnow: !view.snow && options.winter === true,
    noSnowTexture: !view.snowTexture,
    music: false,
    noMusic: false,
    frames: view.frame > 0 && `${view.frame}-${view.frame}`,
    still: view.frame === 0 && options.still === true,
  };
}

/** The words after `ridgewalk`. `output` is the picture's name. */
export function renderWords(invocation: Invocation, view: View, output: string): string[] {
  const flags: Flags = {};
  for (const [key, texts] of invocation.typed) {
    if (SCENERY_KEYS.includes(key)) flags[key] = texts.at(-1) ?? true;
  }
  const words = Object.entries({ ...flags, ...liveFlags(view, invocation) }).flatMap(
    ([key, value]: [string, string | boolean]): string[] =>
      value === false ? [] : value === true ? [flagOf(key)] : [flagOf(key), value],
  );
  const map = invocation.map === null ? [] : [shellFile(invocation.map)];
  return ["render", ...map, ...words, "-o", output];
}
