// The `render` command that draws a view again.

import { shellFile } from "../../core/shell.ts";
import type { Checkpoint } from "../../explore/explorer.ts";
import { LOOK_KEYS, lookOf } from "../../options/look.ts";
import type { Stage } from "../../options/option.ts";
import { tupleOf } from "../../options/start.ts";
import { OPTIONS, wordsOf } from "../../options/table.ts";
import type { Invocation } from "../arguments.ts";

type LastView = Pick<Checkpoint, "view" | "flat">;

/** The options that exploring can't change, and that `render` needs as they were given. */
function isFixed(key: string): boolean {
  const stages: Stage[] = ["reading", "world"];
  return stages.includes(OPTIONS[key].stage) || key === "size" || key === "samples";
}

/** The options that give this view, where `render` wouldn't choose the same without them. */
function optionsOf({ view, flat }: LastView, { options }: Invocation): [string, unknown][] {
  const usual = lookOf({ snow: options.winter }, null);
  const changed = LOOK_KEYS.filter((key) => key !== "water" && view[key] !== usual[key]);
  return Object.entries({
    camera: flat ? view.camera : `cell:${tupleOf(view.camera)}`,
    view: view.block ? "orbit" : undefined,
    water: options.cave ? undefined : view.water ?? "off",
    ...Object.fromEntries(changed.map((key) => [key, view[key]])),
    frames: view.frame > 0 ? [view.frame, view.frame] : undefined,
    still: view.frame === 0 && options.still || undefined,
  }).filter(([, value]) => value !== undefined);
}

/** The words after `ridgewalk`. `output` is the picture's name. */
export function renderWords(invocation: Invocation, last: LastView, output: string): string[] {
  const { maps, options, given } = invocation;
  const fixed = Object.entries(options).filter(([key]) => given.has(key) && isFixed(key));
  const words = [...fixed, ...optionsOf(last, invocation)].flatMap(([key, value]) =>
    wordsOf(key, value)
  );
  return ["render", ...maps.map(shellFile), ...words, "-o", output];
}
