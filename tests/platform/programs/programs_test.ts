import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ALL_PROGRAMS } from "../../../src/platform/programs/programs.ts";
import { ROOT } from "../../support/needs.ts";

Deno.test("the start task may run the listed programs, and no others", () => {
  const { permissions } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
  assert.deepEqual(permissions.default.run.toSorted(), ALL_PROGRAMS.toSorted());
});

Deno.test("no program is started past the list", () => {
  const starters = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .filter((name) =>
      /new Deno\.Command|Deno\.spawn|child_process/.test(
        Deno.readTextFileSync(join(ROOT, "src", name)),
      )
    );
  assert.deepEqual(starters, [join("platform", "programs", "programs.ts")]);
});
