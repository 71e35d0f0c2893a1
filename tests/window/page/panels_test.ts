import assert from "node:assert/strict";
import { join } from "node:path";
import { testInFolder } from "../../cli/support.ts";
import { lacksProgram } from "../../support/needs.ts";
import { until } from "../../terminal/until.ts";
import { shown, statusMatching, withPage, withProgram } from "../support.ts";

const NAME = "<img src=x> Top";
const GRID = "ncols 21\nnrows 21\nxllcenter 10\nyllcenter 40\ncellsize 0.001\n" +
  `${Array.from({ length: 21 }, (_, col) => 100 + 10 * col).join(" ")}\n`.repeat(21);
const ARGS = "ramp.asc --overlay top.csv --view top --exaggerate 1 --still --threads 1 --no-open";

testInFolder("the page's mouse points, and its panels are real controls", (folder) => {
  Deno.writeTextFileSync(join(folder, "ramp.asc"), GRID);
  Deno.writeTextFileSync(join(folder, "top.csv"), `name,lat,lon\n${NAME},40.01,10.015\n`);
  return withProgram(ARGS.split(" "), folder, (program) =>
    withPage(async (page) => {
      const { keyboard, mouse } = page;
      await page.goto(program.url);
      await shown(page);
      await keyboard.type("/top");
      assert.ok((await page.textContent("#matches button")).startsWith(NAME));
      await keyboard.press("Escape");
      await keyboard.type("/10.005, 40.01\n");
      await page.waitForSelector("#problem:has-text('Latitude comes first')");
      await page.fill("#place-text", "40.01, 10.005");
      await keyboard.press("Enter");
      await statusMatching(page, /40.01000°N 10.00500°E.*ground 150.0 m/);
      await keyboard.type("x/top\n");
      // 0.01° along the parallel of 40.01° on WGS 84.
      await page.waitForSelector("#figures:has-text('length 854 m · bearing 90° E rise 100.0 m')");
      await keyboard.press("Escape");

      await mouse.move(400, 100);
      await mouse.move(410, 100);
      // The coordinates come from the program, a moment after the height.
      const height = await until(async () => {
        const [, east, height] = await statusMatching(page, /10\.(01[0-4]\d\d)°E.*ground (\d+)/);
        return Math.abs(100 + east / 10 - height) < 1.1 && height;
      }, () => page.textContent("#status"));
      await mouse.dblclick(410, 100);
      await page.waitForFunction(() => document.pointerLockElement === null);

      await keyboard.press("Tab");
      await page.getByLabel("palette", { exact: true }).selectOption("gray");
      await page.getByLabel("wireframe").check();
      await page.getByLabel("More: exaggeration").click();
      await page.getByLabel("contours", { exact: true }).fill("25");
      await keyboard.press("Enter");
      await page.getByLabel("water", { exact: true }).fill("120");
      await keyboard.press("Escape");
      await page.waitForSelector("#settings", { state: "hidden" });
      await statusMatching(page, new RegExp(`ground ${height}`));
      await keyboard.press("Escape");
      const { stderr } = await program.end();
      assert.match(
        stderr,
        /--water off --exaggerate 1.25 --palette gray --contours 25 --wireframe/,
      );
    }, { width: 900, height: 200 }));
}, lacksProgram("chromium"));
