// The rules of docs/architecture.md that keep pixels the same in every engine.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./support/needs.ts";

/** The folders that the page runs too. */
const PORTABLE = ["core", "math", "raster", "terrain", "scene", "frame", "input", "explore"];

for (const folder of PORTABLE) {
  Deno.test(`src/${folder} is portable`, () => {
    const names = readdirSync(join(ROOT, "src", folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts"));
    assert.ok(names.length > 0);
    for (const name of names) {
      const code = readFileSync(join(ROOT, "src", folder, name), "utf8").replace(
        /\/\*[^]*?\*\/|\/\/ .*/g,
        "",
      );
      const inexact =
        /Math\.(a?(sin|cos|tan)h?|atan2|exp|expm1|log\w*|pow|hypot|cbrt|random)\b|\*\*/;
      assert.doesNotMatch(code, inexact, `${name} uses a function that differs between engines`);
      assert.doesNotMatch(code, /\bDeno\.|"(npm|node|jsr):/, `${name} can't run in a page`);
    }
  });
}
