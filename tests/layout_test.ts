// The rules that the tests themselves follow.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./support/needs.ts";

const FILES = readdirSync(join(ROOT, "tests"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".ts"));
/** Folders that test the whole program, or test nothing. */
const UNMIRRORED = /^(compatibility|install|support)\b/;

Deno.test("each folder of tests is named after a folder of the source", () => {
  const folders = new Set(FILES.filter((name) => !UNMIRRORED.test(name)).map(dirname));
  assert.deepEqual([...folders].filter((folder) => !existsSync(join(ROOT, "src", folder))), []);
});

Deno.test("no test changes the environment or the working folder, which all of them share", () => {
  const changes = /Deno\.env\.(set|delete)\(|\.chdir\(|process\.env(\.\w+|\[.*?\]) = /;
  const offenders = FILES.filter((name) =>
    changes.test(readFileSync(join(ROOT, "tests", name), "utf8"))
  );
  assert.deepEqual(offenders, [], "use withEnv from tests/support/env.ts, or start a program");
});
