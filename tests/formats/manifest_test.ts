import assert from "node:assert/strict";
import { join } from "node:path";
import { runInfo } from "../../src/cli/info/command.ts";
import { lacksSharedData, SHARED_DATA } from "../support/needs.ts";
import { near } from "./files.ts";

async function check(entry) {
  const at = entry.probes.map(([col, row]) => [col, row]);
  const info = JSON.parse(
    await runInfo({
      command: "info",
      maps: [join(SHARED_DATA, entry.path)],
      options: { at, json: true },
    }),
  );
  for (const key of ["format", "width", "height", "nodataCount"]) {
    assert.equal(info[key], entry[key], `${key} is ${info[key]}, not ${entry[key]}`);
  }
  const tolerance = entry.tolerance ?? 0;
  near(info.min, entry.min, tolerance, "min");
  near(info.max, entry.max, tolerance, "max");
  entry.probes.forEach((probe, n) => near(info.samples[n], probe[2], tolerance, `sample ${n}`));
  if (entry.cellSizeM === null || entry.cellSizeFrom) assert.equal(info.cellSizeM, null);
  else entry.cellSizeM.forEach((size, n) => near(info.cellSizeM[n], size, size / 1e4, "cell size"));
  if (entry.metresPerValue) near(info.metresPerValue, entry.metresPerValue, 1e-12, "unit");
}

Deno.test(
  "every public file gives its manifest's values",
  { ignore: lacksSharedData },
  async () => {
    const { files } = JSON.parse(await Deno.readTextFile(join(SHARED_DATA, "manifest.json")));
    const faults = [];
    for (const entry of files) {
      await check(entry).catch((error) => faults.push(`${entry.path}: ${error.message}`));
    }
    assert.ok(files.length > 0);
    assert.equal(faults.join("\n"), "");
  },
);
