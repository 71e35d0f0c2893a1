// The rule that an output may replace only an earlier output of its own kind.

import { normalize, sep } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import type { Invocation } from "../arguments.ts";
import { inputsOf } from "./inputs.ts";
import { type FileKind, kindOf, nameOfKind } from "./kinds.ts";
import { isDescriptor, isStdout } from "../../platform/output.ts";

interface Found {
  /** With every symbolic link followed. */
  readonly path: string;
  readonly info: Deno.FileInfo;
}

function find(name: string): Found | null {
  try {
    return { path: Deno.realPathSync(name), info: Deno.statSync(name) };
  } catch {
    return null; // Whatever reads or writes the file will say what is wrong with it.
  }
}

/** Hard links share an inode. A file system without inodes reports none, or 0. */
function isSameFile({ path, info }: Found, other: Found): boolean {
  return path === other.path ||
    (!!info.ino && info.ino === other.info.ino && info.dev === other.info.dev);
}

function isInside({ path }: Found, folder: Found): boolean {
  return path.startsWith(folder.path.endsWith(sep) ? folder.path : folder.path + sep);
}

/** Throws if writing a `kind` of file under any of the names would lose something else. */
export async function refuseToOverwrite(
  invocation: Invocation,
  flag: string,
  names: Iterable<string>,
  kind: FileKind,
): Promise<void> {
  const inputs = (await inputsOf(invocation)).flatMap((name) => find(name) ?? []);
  for (const name of names) {
    // `new/../map.png` leads to the map as soon as the missing folder has been made.
    const old = isStdout(name) ? null : find(name) ?? find(normalize(name));
    if (!old?.info.isFile) continue;
    const refusal = (loss: string): UsageError =>
      new UsageError(`${flag} ${printable(name)} would replace ${loss}`);
    if (inputs.some((input) => isSameFile(old, input))) {
      throw refusal("an input; choose another name");
    }
    if (inputs.some((input) => isInside(old, input))) {
      throw refusal("an input, since its folder is read; write to another folder");
    }
    if (old.info.size === 0 || isDescriptor(name)) continue;
    const oldKind = await kindOf(old.path).catch((): undefined => undefined);
    if (oldKind !== kind && !(kind === "r16" && !oldKind && old.info.size % 2 === 0)) {
      const loss = `${nameOfKind(oldKind)} with ${nameOfKind(kind)}`;
      throw refusal(`${loss}; choose another name, or delete that file first`);
    }
  }
}
