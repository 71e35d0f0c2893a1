import assert from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openMap } from "../../src/sources/open.ts";
import { Pyramid } from "../../src/terrain/pyramid/pyramid.ts";
import { withFolder } from "../support/folder.ts";
import { sharesOf } from "../support/planet.ts";

/** A test with an empty folder, and ways to write there and to open maps with a cache of its own. */
export function testWithMaps(name, body, ignore = false) {
  Deno.test(name, { ignore }, () =>
    withFolder((folder) => {
      const cache = join(folder, ".cache");
      return body({
        folder,
        cache,
        write(path, bytes) {
          mkdirSync(dirname(join(folder, path)), { recursive: true });
          writeFileSync(join(folder, path), bytes);
          return join(folder, path);
        },
        open: (maps, options = {}) => openMap([maps].flat(), { cache, ...options }),
      });
    }));
}

/** The paths of a cache's entries. */
export function entriesIn(cache) {
  return readdirSync(cache, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "added")
    .map((entry) => join(entry.parentPath, entry.name));
}

export function assertNoted({ info }, pattern) {
  assert.match(info.notes.join("\n"), pattern);
}

/** The sample of one level that lies over a cell, and where its data came from. */
export async function sampleAt({ tiles }, level, [col, row]) {
  const [left, top] = [col, row].map((cell) => Math.floor(cell / 2 ** level));
  const patch = await new Pyramid(tiles).read(level, { left, top, width: 1, height: 1 });
  return { value: patch.values[0], dataLevel: patch.dataLevel, left, top };
}

/** A tile set's cell at a place. */
export const cellAt = ({ info }, lat, lon) =>
  sharesOf(lat, lon).map((share) => Math.floor(share * info.width));
