import assert from "node:assert/strict";
import {
  existsSync,
  readFileSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { defaultCacheFolder, DiskCache } from "../../src/platform/cache.ts";
import { finish, start, until } from "../cli/support.ts";
import { entriesIn } from "../sources/support.ts";
import { withFolder } from "../support/folder.ts";
import { lacksProgram, slow } from "../support/needs.ts";

const bytesOf = (n, length = 4000) => new Uint8Array(length).fill(n);
const MODULE = import.meta.resolve("../../src/platform/cache.ts");

/** A program with `cache` in scope. */
function program(folder, code) {
  const script = join(folder, "writer.ts");
  writeFileSync(
    script,
    `import { DiskCache } from "${MODULE}";\nconst cache = new DiskCache("cache", 4e6);\n${code}`,
  );
  return [Deno.execPath(), "run", "-q", "--no-config", "--no-code-cache", "-RW", script];
}

Deno.test("the cache is where each system keeps caches", () => {
  const env = (name) => ({ HOME: "/h", LOCALAPPDATA: "/l" })[name];
  assert.deepEqual(
    ["linux", "macos", "windows"].map((system) => defaultCacheFolder(system, env)),
    ["/h/.cache/ridgewalk", "/h/Library/Caches/ridgewalk", "/l/ridgewalk"].map((path) =>
      join(path)
    ),
  );
  assert.equal(defaultCacheFolder("linux", () => undefined), null);
});

Deno.test("an entry that is cut or changed is a miss, and is removed", () =>
  withFolder((folder) => {
    const cache = new DiskCache(folder);
    const flip = (path) => writeFileSync(path, readFileSync(path).fill(9, 2000, 2001));
    for (const damage of [flip, (path) => truncateSync(path, 3000), (path) => truncateSync(path)]) {
      cache.write("a", bytesOf(7));
      assert.deepEqual(cache.read("a").bytes, bytesOf(7));
      damage(entriesIn(folder)[0]);
      assert.equal(cache.read("a"), null);
      assert.deepEqual(entriesIn(folder), []);
    }
  }));

Deno.test("it stays under its cap, drops the oldest, and deletes nothing but its own", () =>
  withFolder((folder) => {
    const cache = new DiskCache(folder, 200_000);
    cache.write("first", bytesOf(0));
    const [first] = entriesIn(folder),
      own = [join(folder, "map.tif"), join(first, "..", "notes.txt")];
    for (const path of own) writeFileSync(path, "mine");
    for (const path of [...own, first]) utimesSync(path, 1, 1);
    for (let n = 1; n <= 80; n++) {
      cache.write(`${n}`, bytesOf(n));
      assert.ok(entriesIn(folder).reduce((sum, path) => sum + statSync(path).size, 0) <= 200_000);
    }
    assert.deepEqual([cache.read("first"), cache.read("80").bytes[0]], [null, 80]);
    assert.ok(own.every(existsSync));
  }));

Deno.test(
  "two programs write at once and are killed, and every entry is whole",
  { ignore: slow },
  () =>
    withFolder(async (folder) => {
      const words = program(
        folder,
        "for (let n = 0;; n++) cache.write(`${n % 50}`, new Uint8Array(100_000).fill(n % 50));",
      );
      const writers = [start(words, folder), start(words, folder)],
        cache = new DiskCache(join(folder, "cache"));
      let found = 0;
      const check = () => {
        for (let n = 0; n < 50; n++) {
          const entry = cache.read(`${n}`);
          if (entry && ++found) assert.deepEqual(entry.bytes, bytesOf(n, 100_000));
        }
        return found > 300;
      };
      try {
        await until("entries", check);
      } finally {
        for (const writer of writers) writer.kill("SIGKILL");
      }
      assert.deepEqual((await Promise.all(writers.map(finish))).map(({ stderr }) => stderr), [
        "",
        "",
      ]);
      const whole = entriesIn(join(folder, "cache")).filter((path) => !/\.\w{12}$/.test(path));
      assert.deepEqual(new Set(whole.map((path) => statSync(path).size)), new Set([100_012]));
    }),
);

Deno.test("a write that finds no room fails quietly and leaves nothing", {
  ignore: lacksProgram("bash"),
}, () =>
  withFolder(async (folder) => {
    const words = program(
      folder,
      'cache.write("a", new Uint8Array(150_000)); console.log(cache.read("a"), cache.failure);',
    );
    // A limit on the size of files makes a write stop part of the way, as a full disk does.
    const { stdout } = await finish(
      start(["bash", "-c", 'trap "" XFSZ; ulimit -f 64; exec "$@"', "-", ...words], folder, {
        NO_COLOR: "1",
      }),
    );
    assert.match(stdout, /^null .*too large/i);
    assert.deepEqual(entriesIn(join(folder, "cache")), []);
  }));
