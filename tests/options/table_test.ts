import assert from "node:assert/strict";
import { loadMap, openLandscape, renderView } from "../../mod.ts";
import { parseArguments } from "../../src/cli/arguments.ts";
import { renderWords } from "../../src/cli/explore/reproduce.ts";
import { bindingOf } from "../../src/input/keymap.ts";
import { LOOK, LOOK_KEYS, lookOf } from "../../src/options/look.ts";
import { kindOf } from "../../src/options/option.ts";
import { KEY_SCHEMES } from "../../src/options/session.ts";
import { FLAGS, OPTIONS } from "../../src/options/table.ts";
import { hills } from "../support/landscape.ts";
import { SOURCE } from "../support/source.ts";

const values = Array.from({ length: 33 * 33 }, (_, at) => hills(at % 33, Math.floor(at / 33)));
const HILLS = { width: 33, height: 33, values };

/** Whether some code takes the member `key` of options or of a view, by a dot or a pattern. */
function reads(code: string, key: string) {
  const holder = "(?:\\w*[oO]ptions|\\w*[vV]iew|\\w*[lL]ook|\\w*[iI]mages|wanted)";
  const pattern = `\\{[^{}]*\\b${key}\\b[^{}]*\\}`;
  return new RegExp(
    `\\b${holder}\\??\\.${key}\\b|${pattern}(?: =\\s+[\\w.#]*${holder}\\b|: (?:\\w*Options|\\w*Look|View)\\b)|${holder}: ${pattern} \\}`,
  ).test(code);
}

Deno.test("every option is read by code outside the table", () => {
  const code = [...SOURCE].filter(([path]) => !path.startsWith("options/")).map(([, code]) => code);
  const isRead = (key: string) => code.some((code) => code.includes(key) && reads(code, key));
  assert.deepEqual(Object.keys(OPTIONS).filter((key) => !isRead(key)), []);
  assert.ok(!isRead("sparkle") && !isRead("penumbra"));
});

Deno.test("every option that changes the picture is in the library, and is checked there", async () => {
  const refusal = (call: Promise<unknown>) => call.then(() => "accepted", (error) => error.message);
  for (const [key, { stage }] of Object.entries(OPTIONS)) {
    if (stage === "session" || stage === "program") continue;
    const wrong = { [key]: () => {} };
    const message = await refusal(
      stage === "reading"
        ? loadMap("none.png", wrong)
        : renderView(HILLS, { ...wrong, threads: 0 }),
    );
    assert.match(message, new RegExp(`option ${key} must be`), key);
  }
});

Deno.test("no flag or key is given out twice", () => {
  assert.equal(new Set(FLAGS.map(({ name }) => name)).size, FLAGS.length);
  for (const scheme of KEY_SCHEMES) {
    for (const name of LOOK_KEYS) {
      const { key, steps } = LOOK[name];
      if (key) assert.equal(bindingOf(scheme, key[scheme] ?? key).command, name);
      if (steps) assert.equal(bindingOf(scheme, steps[1]).command, `${name}Up`);
    }
  }
});

Deno.test("every default is a value that its option accepts", () => {
  for (const [key, option] of Object.entries(OPTIONS)) {
    assert.ok(option.default === undefined || kindOf(option).accepts(option.default), key);
  }
});

Deno.test("the command printed at exit gives back every choice of every live option", () => {
  const camera = { col: 1.5, row: 2, alt: 30, heading: 40, pitch: -5 };
  const invocation = parseArguments(["map.png", "--winter", "--cell-size", "2", "--keys", "wasd"]);
  for (const key of LOOK_KEYS) {
    const kind = kindOf(LOOK[key]);
    for (const value of kind.choices ?? [7.25, 0.5].filter(kind.accepts)) {
      const look = { ...lookOf({}, null), [key]: value };
      const view = { ...look, camera, frame: 0, block: false, guessedExaggeration: 1 };
      const { options } = parseArguments(renderWords(invocation, { view, flat: true }, "out.png"));
      assert.deepEqual(lookOf({ snow: options.winter, ...options }, 99), look, `${key} ${value}`);
      assert.deepEqual([options.camera, options.cellSize], [camera, [2, 2]]);
    }
  }
});

Deno.test("a look changed between pictures gives the pixels of a landscape opened with it", async () => {
  const scene = { cellSize: [2, 2], quality: "plain" }, size = [48, 32];
  using landscape = await openLandscape(HILLS, scene);
  const usual = await landscape.render({ size });
  for (const look of [{ palette: "slope" }, { palette: "gray", contours: 3 }, { water: 4 }]) {
    const { data } = await landscape.render({ size, ...look });
    assert.notDeepEqual(data, usual.data);
    assert.deepEqual(data, (await renderView(HILLS, { ...scene, ...look, size, threads: 0 })).data);
  }
  assert.deepEqual((await landscape.render({ size })).data, usual.data);
});

Deno.test("exaggeration changed between pictures scales the eye's height over the ground", async () => {
  const plain = { width: 9, height: 9, values: new Float32Array(81).fill(100) };
  using landscape = await openLandscape(plain, { cellSize: [30, 30], quality: "plain" });
  const camera = { col: 4, row: 4, alt: 110, heading: 0, pitch: -90 };
  for (const exaggerate of [1, 3, 0.5]) {
    const { depth } = await landscape.render({ size: [3, 3], camera, exaggerate });
    assert.ok(Math.abs(depth[4] - 10 * exaggerate) < 0.001);
  }
});
