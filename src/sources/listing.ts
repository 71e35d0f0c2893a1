// Which files lie behind a MAP, and whether they have changed.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import { isSidecar } from "../formats/sidecars/names.ts";
import { kindAt } from "./names.ts";

/** A folder with more than this was surely not meant: a home folder, say. */
const MOST_FILES = 100_000;

/** The names in a folder, in an order that is the same on every system; none if it can't be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder || ".").sort();
  } catch {
    return [];
  }
}

/** The files in a folder and in those within it, without hidden ones. Links are followed once. */
export function filesUnder(root: string): string[] {
  const files: string[] = [], seen = new Set<string>();
  function walk(folder: string): void {
    const real = realpathSync(folder);
    if (seen.has(real)) return;
    seen.add(real);
    for (const name of namesIn(folder).filter((name) => !/^(\.|__MACOSX$)/.test(name))) {
      const path = join(folder, name);
      if (kindAt(path) === "folder") walk(path);
      else if (files.push(path) > MOST_FILES) {
        throw new InputError(
          `${printable(root)} holds over ${MOST_FILES} files. Name the folder of the tiles.`,
        );
      }
    }
  }
  walk(root);
  return files;
}

/** Changes whenever the file does. Null while it is missing, as it briefly is under some editors. */
export function stampOf(path: string): string | null {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return [ino, size, mtimeMs, ctimeMs].join();
  } catch {
    return null;
  }
}

/** Some files, and the sidecars that lie beside them. */
export function withSidecars(paths: readonly string[]): string[] {
  const stemOf = (name: string): string => name.split(".")[0];
  return [...Map.groupBy(paths, dirname)].flatMap(([folder, files]): string[] => {
    const stems = new Set(files.map((path: string): string => stemOf(basename(path))));
    const beside = namesIn(folder).filter((name) => isSidecar(name) && stems.has(stemOf(name)));
    return [...files, ...beside.map((name: string): string => join(folder, name))];
  });
}
