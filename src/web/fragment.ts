// A view as a URL's fragment: `view=walk&camera=12,40,1800,90,-5&time=17:30`. Names and values are
// those of the options. Links are kept by their users, so what is read here must stay readable.

import type { Checkpoint } from "../explore/explorer.ts";
import type { ExploreOptions } from "../explore/options.ts";
import { isPaletteFile } from "../options/colour_table.ts";
import { LOOK, type Look, LOOK_KEYS } from "../options/look.ts";
import { kindOf, type Option, textOf } from "../options/option.ts";
import { CAMERA_TUPLE, tupleOf, VIEW_MODES } from "../options/start.ts";
import * as is from "../options/values.ts";

/** The camera, and whatever differs from `usual`, the look that the page opens with. */
export function fragmentOf(
  { mode, camera, look }: Pick<Checkpoint, "mode" | "camera" | "look">,
  usual: Look,
): string {
  const changed = LOOK_KEYS.filter((key) =>
    JSON.stringify(look[key]) !== JSON.stringify(usual[key])
  );
  const pairs = changed.map((key): string[] => {
    const value = key === "water" ? look.water ?? "off" : look[key];
    return [key, value === null ? "" : textOf(LOOK[key], value)];
  });
  return String(new URLSearchParams([["view", mode], ["camera", `${tupleOf(camera!)}`], ...pairs]))
    .replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/** Undefined for text that the option doesn't take. */
function valueOf(option: Option, text: string): unknown {
  if (!option.takes) return ["false", "true"].includes(text) ? text === "true" : undefined;
  const value = is.read(kindOf(option), text);
  return isPaletteFile(value) ? undefined : value;
}

/** The page's options, as a fragment changes them. What can't be read is left out, and said. */
export function withFragment(options: ExploreOptions, fragment: string): ExploreOptions {
  const changes: Record<string, unknown> = {}, unread: string[] = [];
  for (const [key, text] of new URLSearchParams(fragment.replace(/^#/, ""))) {
    const isLook = Object.hasOwn(LOOK, key);
    const value = key === "camera"
      ? is.read(CAMERA_TUPLE, text)
      : key === "view"
      ? VIEW_MODES.find((mode) => mode === text)
      : isLook
      ? valueOf(LOOK[key as keyof Look], text)
      : undefined;
    if (value !== undefined || isLook && text === "") changes[key] = value;
    else unread.push(key);
  }
  const { goto: _1, around: _2, route: _3, look: _4, lookAt: _5, path, tour: _6, ...rest } =
    options;
  const base = changes.camera ? { ...rest, keepsGuess: (path ?? options).keepsGuess } : options;
  const said = unread.length > 0 ? ["Part of the address can't be read, and is left out."] : [];
  return { ...base, ...changes, notices: [...said, ...options.notices ?? []] };
}
