import assert from "node:assert/strict";
import { join } from "node:path";
import { withFolder } from "../support/folder.ts";
import { slow } from "../support/needs.ts";
import { Link } from "../terminal/link.ts";
import { fixture, load, PROGRAM } from "./release.ts";

const ARROWS = { up: "\x1b[A", down: "\x1b[B", right: "\x1b[C", left: "\x1b[D" };
const SCHEMES = {
  arrows: { walk: ["up", "down", "left", "right"], look: [..."adqe"], toggles: [..."ws"] },
  wasd: { walk: [..."wsad"], look: ["left", "right", "up", "down"], toggles: [..."12"] },
};
const START = [16, 12, 900, 90, 0];

/** Presses keys in a terminal, quits with Esc, and gives the last state of the recording. */
function afterPressing(scheme, keys) {
  return withFolder(async (folder) => {
    const file = join(folder, "walk.json");
    const flags = `--heights 0,400 --cell-size 40 --water 50 --time 12:00 --quality plain ` +
      `--view fly --camera ${START} --threads 1 --keys ${scheme} --record`;
    const link = new Link([...PROGRAM, fixture("maps/hills.png"), ...flags.split(" "), file], {});
    // A few frames may be on their way already when a key is pressed.
    const frames = (from = link.frames) => link.until(() => link.frames >= from + 8);
    try {
      await frames();
      for (const key of keys) {
        await link.type(ARROWS[key] ?? key);
        await frames();
      }
      await link.type("\x1b");
      assert.equal(await link.exit(), 0);
    } finally {
      await link.close();
    }
    const { version, keys: recorded } = JSON.parse(Deno.readTextFileSync(file));
    assert.equal(version, 1);
    const last = Object.assign({}, ...recorded);
    const [col, row, , heading, pitch] = last.camera.map((value, n) => Math.sign(value - START[n]));
    return { ...last, col, row, heading, pitch };
  });
}

for (const [scheme, { walk, look, toggles }] of Object.entries(SCHEMES)) {
  Deno.test(`the released keys of --keys ${scheme} are bound as they were`, async () => {
    const { bindingOf } = await load("src/input/keymap.ts");
    const meanings = (keys) =>
      keys.map((key) => Object.values(bindingOf(scheme, key))[0]).join(" ");
    assert.equal(meanings(walk), "forward back left right");
    assert.equal(
      meanings([...look, ..."qe"]),
      "turnLeft turnRight lookUp lookDown lookUp lookDown",
    );
    // Esc may close the help first. With nothing open it quits, as the next test has it do.
    assert.match(meanings(["escape"]), /^(quit|dismiss)$/);
    assert.equal(
      meanings(["space", ..."h?pmvng+=-"]),
      "autoWalk help help picture music view minimap display faster faster slower",
    );
  });

  Deno.test(
    `the released keys of --keys ${scheme} act in a terminal`,
    { ignore: slow },
    async () => {
      const one = await afterPressing(scheme, [walk[0], look[0], look[2], ...toggles, ..."rt]."]);
      assert.deepEqual([one.col, one.heading, one.pitch], [1, -1, 1]);
      const { wireframe, snow, reflection, snowTexture, water, time } = one;
      assert.deepEqual([wireframe, snow, reflection, snowTexture], [true, true, false, false]);
      assert.ok(water > 50 && time > 12);
      const other = await afterPressing(scheme, [walk[1], look[1], look[3], ..."[,"]);
      assert.deepEqual([other.col, other.heading, other.pitch], [-1, 1, -1]);
      assert.ok(other.water < 50 && other.time < 12);
      assert.equal((await afterPressing(scheme, [walk[2]])).row, -1);
      assert.equal((await afterPressing(scheme, ["v"])).view, "orbit");
    },
  );
}
