// The rules of docs/architecture.md that keep pixels the same in every engine.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./support/needs.ts";

/** The folders that the page runs too, and what each may import. */
const PORTABLE = {
  math: [],
  raster: ["math"],
  scene: ["math", "raster"],
  frame: ["math", "raster", "scene"],
  input: ["math"],
  explore: ["math", "raster", "scene", "frame", "input"],
};

for (const [folder, allowed] of Object.entries<string[]>(PORTABLE)) {
  Deno.test(`src/${folder} is portable, and imports only from below`, () => {
    const names = readdirSync(join(ROOT, "src", folder));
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
      for (const [, from] of code.matchAll(/from "\.\.\/(\w+)\//g)) {
        assert.ok(allowed.includes(from), `${name} imports from ${from}`);
      }
    }
  });
}
