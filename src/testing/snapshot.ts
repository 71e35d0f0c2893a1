import { existsSync, statSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../core/errors.ts";
import type { Image } from "../core/grid.ts";
import { copyOf, encodePng, loadImage, pathOf } from "../library/images.ts";
import { readEnv } from "../platform/permissions.ts";
import { hasTestFlag, IS_DENO } from "../platform/runtime.ts";
import { checkImage } from "../raster/gl/framebuffer.ts";
import type { Shape } from "../raster/gl/mistakes.ts";
import { SWITCH } from "../raster/gl/shapes.ts";
import { describeDifference, differenceImage } from "./images.ts";
import { COMPARE, type CompareOptions, fail, toleranceOf } from "./pixels.ts";

/** How to treat a snapshot. */
export interface SnapshotOptions extends CompareOptions {
  /**
   * Rewrites a reference that is missing or differs. Default: whether `UPDATE_SNAPSHOTS=1` is set,
   * or `deno test` was given `-- --update`.
   */
  readonly update?: boolean;
}

const EXTENSION = /\.png$/i;
/** Deno lets a test read the environment only with a permission, but its arguments always. */
const ACCEPT = IS_DENO
  ? "with `-- --update` at the end of the command"
  : "with UPDATE_SNAPSHOTS=1 in the environment";

const OPTIONS: Shape = { ...COMPARE, members: { ...COMPARE.members, update: SWITCH } };

function updateIsAsked(): boolean {
  return hasTestFlag("--update") || /^(1|true)$/.test(readEnv("UPDATE_SNAPSHOTS") ?? "");
}

/**
 * Fails unless an image equals the PNG file at `reference`, or if there is no such file. A failure
 * names the first pixels that differ, and leaves NAME.actual.png and NAME.diff.png beside the
 * reference. With `UPDATE_SNAPSHOTS=1`, or `deno test -RW -- --update`, it writes the reference
 * instead.
 *
 * ```ts
 * import { Framebuffer } from "@ridgewalk/ridgewalk";
 * import { assertSnapshot } from "@ridgewalk/ridgewalk/testing";
 *
 * const folder = await Deno.makeTempDir();
 * const target = new Framebuffer(16, 16);
 * await assertSnapshot(target, `${folder}/black.png`, { update: true });
 * await assertSnapshot(target, `${folder}/black.png`);
 * await Deno.remove(folder, { recursive: true });
 * ```
 */
export async function assertSnapshot(
  image: Image,
  reference: string | URL,
  options: SnapshotOptions = {},
): Promise<void> {
  checkImage(image);
  // Copied before the first wait, since the caller may go on drawing.
  const actual = copyOf(image);
  const tolerance = toleranceOf(options, OPTIONS), path = pathOf(reference);
  if (!EXTENSION.test(path)) {
    throw new RangeError(`A reference's name ends in .png, unlike ${path}`);
  }
  const stem = path.replace(EXTENSION, "");
  const actualPath = `${stem}.actual.png`, differencePath = `${stem}.diff.png`;
  for (const stale of [actualPath, differencePath].filter(existsSync)) await rm(stale);

  const expected = await readReference(path);
  const fault = typeof expected === "string"
    ? expected
    : describeDifference(actual, expected, tolerance);
  if (fault === null) return;
  if (options.update ?? updateIsAsked()) return await save(path, actual);

  const lines = [`Snapshot ${path} doesn't match.`, fault];
  lines.push(await leave("Actual image", actualPath, actual));
  if (typeof expected !== "string") {
    const difference = differenceImage(actual, expected, tolerance);
    lines.push(await leave("Difference", differencePath, difference));
  }
  fail([...lines, `If the actual image is right, run the test again ${ACCEPT}.`].join("\n"));
}

/** The reference, or why there is none. */
async function readReference(path: string): Promise<Image | string> {
  if (!statSync(path, { throwIfNoEntry: false })) return "The reference is missing.";
  try {
    return await loadImage(path);
  } catch (error) {
    if (error instanceof InputError) return `The reference can't be read: ${error.message}`;
    throw error;
  }
}

async function save(path: string, image: Image): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, await encodePng(image));
}

/** Saves evidence. Being unable to must not hide the failure itself. */
async function leave(label: string, path: string, image: Image): Promise<string> {
  try {
    await save(path, image);
    return `${label}: ${path}`;
  } catch (error) {
    return `${label} not saved: ${(error as Error).message}`;
  }
}
