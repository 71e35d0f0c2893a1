// `info` may gain members, lines and notes, and notes may be reworded. The rest stays.
import assert from "node:assert/strict";
import { succeeded } from "../cli/support.ts";
import { slow } from "../support/needs.ts";
import { command, expected, fixture, load } from "./release.ts";

const { loadMap } = await load("mod.ts");

/** A map, and how it is read: by flags, and by the library's options. */
const READINGS = [
  ["lowland.tif", "", {}],
  ["degrees.tif", "--nodata 100.25", { nodata: 100.25 }],
  ["hills.png", "--crop 1,1,9,7 --max-size 5", { crop: [1, 1, 9, 7], maxSize: 5 }],
  ["terrarium.png", "--encoding terrarium", { encoding: "terrarium" }],
  ["terrarium.png", "--encoding terrain-rgb", { encoding: "terrain-rgb" }],
  ["colour.bmp", "--encoding gray --channel g", { encoding: "gray", channel: "g" }],
  ["grey.pgm", "--flip-y", { flipY: true }],
  ["grid.asc", "", {}],
  ["grid.asc.gz", "", {}],
  ["usgs.dem", "", {}],
  ["square.r16", "", {}],
  ["wide.raw", "--raw 6x4 --raw-type i16be", { raw: [6, 4], rawType: "i16be" }],
];
const AT = [[3, 1], [5, 2]];
const AT_FLAGS = AT.map((cell) => `--at ${cell}`).join(" ");

/** Rounds away the last bits, which a new formula for a cell's size may change. */
const rounded = (value) =>
  JSON.stringify(value, (_, part) => typeof part === "number" ? +part.toPrecision(9) : part);

function assertMembers(name, { notes, ...members }) {
  assert.ok(notes.every((note) => typeof note === "string"));
  for (const [member, value] of Object.entries(expected("info", name, members))) {
    assert.equal(rounded(members[member]), rounded(value), `${member} of ${name}`);
  }
}

Deno.test("loadMap gives the released members and grid", async () => {
  for (const [file, flags, options] of READINGS) {
    const { info, grid } = await loadMap(fixture("maps", file), { ...options, at: AT });
    assertMembers(`${file} ${flags} --json`, info);
    const values = [...grid.values.subarray(0, 10)];
    assertMembers(`${file} ${flags} grid`, { ...grid, values, notes: [] });
  }
});

READINGS.forEach(([file, flags], index) => {
  Deno.test(
    `info prints what it did: ${file} ${flags}`,
    { ignore: slow && index > 0 },
    async () => {
      const info = async (more) =>
        succeeded(await command(`info ${file} ${flags} ${AT_FLAGS} ${more}`)).stdout;
      assertMembers(`${file} ${flags} --json`, JSON.parse(await info("--json")));
      const lines = (await info("")).trim().replace(/ +/g, " ").split("\n")
        .filter((line) => !line.startsWith("Note "));
      for (const line of expected("info", `${file} ${flags} text`, lines)) {
        assert.ok(lines.includes(line), `"${line}" is not in\n${lines.join("\n")}`);
      }
    },
  );
});
