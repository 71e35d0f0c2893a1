// Pointing, places and settings, through a whole session.
import assert from "node:assert/strict";
import { arrive } from "../../../src/explore/arrival.ts";
import { formatPath, parsePath } from "../../../src/explore/paths/path_file.ts";
import { Session } from "../../../src/explore/session.ts";
import { locatePlace } from "../../../src/geo/place.ts";
import { LOOK, LOOK_KEYS } from "../../../src/options/look.ts";
import { kindOf } from "../../../src/options/option.ts";
import { cardFor } from "../../../src/terminal/cards.ts";
import { planetWorld } from "../../support/chunked.ts";
import { gridOf, worldOf } from "../../support/landscape.ts";
import { until } from "../../terminal/until.ts";
import { near } from "../sites.ts";

const point = (name, col, row) => ({
  shape: "point",
  name,
  parts: [[col, row]],
  style: {},
  rank: 0,
});
const PEAKS = [
  point("Petit Pic Nègre", 9, 9),
  point("Pic Negre", 20, 30),
  point("Pic Negre", 80, 70),
  point("Pic Negre Afar", 500, 1),
];
/** Cells of 10 m that rise by 1 m each to the east. */
const RAMP = {
  ...worldOf(gridOf(101, 101, (col) => col, { cellSize: [10, 10] })),
  overlays: [{ name: "peaks", features: PEAKS }],
};
/** From 500 m above the middle, with a right angle of view. */
const ABOVE = { camera: [50, 50, 550, 0, -90], view: "fly", fov: 90, water: "off", exaggerate: 1 };

/** `does` acts, and resolves to the text of the frame that follows. */
async function withSession(world, options, body, geo = null) {
  let hud = null, frames = 0;
  const session = new Session({
    world,
    options,
    host: { setMusic() {}, locate: locatePlace.bind(null, geo) },
    renderer: {
      load() {},
      draw: (_, size) => Promise.resolve({ ...size, data: new Uint8Array(40 * 40 * 4) }),
    },
    display: {
      frameSize: () => ({ width: 40, height: 40 }),
      wantsFrame: () => true,
      show: (_, shown) => ([hud, frames] = [shown, frames + 1]),
    },
  });
  const running = session.run();
  const does = async (...actions) => {
    for (const one of actions) session.act(one.kind ? one : { kind: "command", command: one });
    const from = frames, step = session.snapshot().steps;
    await until(() => frames > from + 1 && session.snapshot().steps > step + 1, undefined, 5);
    return { ...hud, line: hud.status(200) };
  };
  try {
    await does();
    await body(does, session);
  } finally {
    session.stop();
    await running;
  }
}

const pointAt = (x, y) => ({ kind: "point", at: [x, y] });
const type = (text) => ({ kind: "type", text, whole: true });
const edit = (key) => ({ kind: "edit", key });
const set = (name, text) => ({ kind: "set", name, text });
const place = ({ camera: { col, row } }) => [col, row].map(Math.round);

Deno.test("the mouse or the crosshair reads the ground, X measures, and Enter goes there", () =>
  withSession(RAMP, ABOVE, async (does, session) => {
    assert.match(
      (await does(pointAt(0.5, 0.2))).line,
      /\+ 50.0,20.0 · ground 50.0 m · slope 6° · 583 m away/,
    );
    const { measure, line } = await does("mark", { kind: "point", at: null });
    assert.match(line, /\+ 50.0,50.0 .* 500 m away/);
    assert.equal(measure.lines[0], "length 300 m · bearing 180° S");
    assert.doesNotMatch((await does("dismiss")).line, /\+|away/);
    assert.match((await does("crosshair")).line, /\+ 50.0,50.0/);
    await does(pointAt(0.5, 0.8), "go");
    assert.deepEqual(place(session.view()), [50, 80]);
    assert.match((await does(pointAt(0.5, 0), "go")).line, /no ground under the \+/);
    await does("home");
    assert.deepEqual(Object.values(session.view().camera), ABOVE.camera);
  }));

Deno.test("Esc closes the help, a typed value, a dialog and a measurement before it quits", () =>
  withSession(RAMP, ABOVE, async (does, session) => {
    await does("mark", "settings", edit("enter"), "help");
    const states = [];
    for (let presses = 0; presses < 4; presses++) {
      const { help, dialog, measure } = await does("dismiss");
      states.push(
        [session.focus, help && "help", dialog?.kind, measure && "ruler"].filter(Boolean).join(),
      );
    }
    assert.deepEqual(states, ["text,settings", "list,settings", "picture,ruler", "picture"]);
    assert.ok(!session.stopped);
    session.act({ kind: "command", command: "dismiss" });
    assert.ok(session.stopped);
  }));

Deno.test("a place is found by its name or its cell, and a wrong one stays to be mended", () =>
  withSession(RAMP, ABOVE, async (does, session) => {
    assert.deepEqual((await does("find", type("pic NEGRE"))).dialog.matches, [
      "Pic Negre (20.0 m high, 361 m NW)",
      "Pic Negre (80.0 m high, 361 m SE)",
      "Petit Pic Nègre (9.0 m high, 580 m NW)",
    ]);
    assert.equal((await does(edit("down"), edit("enter"))).dialog, null);
    assert.deepEqual(place(session.view()), [80, 70]);
    // The other two peaks lie at 304° and 311° from there.
    assert.equal(session.view().camera.heading, 300);
    await does("find");
    const refusals = {
      "K2": /named "K2"/,
      "cell:5,900": /off the map/,
      "42N 1E": /where on Earth/,
      "1,2,3": /^Give/,
    };
    for (const [text, problem] of Object.entries(refusals)) {
      assert.match((await does(type(text), edit("enter"))).dialog.problem, problem);
    }
    await does(type("12, 95"), edit("enter"));
    assert.deepEqual(place(session.view()), [12, 95]);
  }));

Deno.test("on a tile set, a far place is surveyed before it is stood on, and so is home", async () => {
  const whole = planetWorld((lat, lon) => lon > 50 ? 8000 + 900 * Math.sin(lat * 300) : 500, 10);
  const { world, options } = await arrive(whole, { goto: whole.cellOf(47, 11), view: "walk" });
  await withSession(world, options, async (does, session) => {
    const start = session.view().camera;
    await does("find", type("28, 87"), edit("enter"));
    await until(() => session.view().camera.col > start.col + 1000);
    near(session.view().camera.alt, 8000 + 900 * Math.sin(28 * 300), 25);
    await does("home");
    await until(() => session.view().camera.col === start.col);
    assert.deepEqual(session.view().camera, start);
  }, world.loaded.pyramid.facts.geo);
});

Deno.test("every live option has a row, and whatever the panel sets is valid and is recorded", () =>
  withSession(
    { ...RAMP, drape: {} },
    { ...ABOVE, palette: "slope", record: true },
    async (does, session) => {
      const { rows } = (await does("settings")).dialog;
      assert.deepEqual(LOOK_KEYS.filter((key) => !rows.some(({ name }) => name === key)), []);
      for (const { name, steps } of rows.filter(({ name, steps }) => name in LOOK && steps)) {
        const seen = new Set();
        for (const command of [...Array(30).fill(`${name}Up`), ...Array(60).fill(`${name}Down`)]) {
          session.act({ kind: "command", command });
          const value = session.view()[name];
          assert.ok(value === null || kindOf(LOOK[name]).accepts(value), `${name} is ${value}`);
          seen.add(value);
        }
        assert.ok(seen.size > 1 === steps, name);
      }
      await does(set("contours", "25"), set("curvature", "on"), set("fog", "off"));
      await does(set("contours", "off"), set("curvature", "auto"), set("fog", ""));
      const recorded = session.recording();
      assert.deepEqual(parsePath(formatPath(recorded)).keys.length, recorded.keys.length);
    },
  ));

Deno.test("the panel is worked by arrows and typed values, and refuses what a flag would", () =>
  withSession(RAMP, ABOVE, async (does, session) => {
    const { rows } = (await does("settings", edit("right"), edit("down"), edit("left"))).dialog;
    assert.deepEqual([session.view().exaggerate, session.view().palette], [1.25, "slope"]);
    assert.deepEqual([rows[0].keys, rows[1].keys], ["9 0", "C"]);
    await does(
      edit("up"),
      edit("enter"),
      { kind: "type", text: "2.55" },
      edit("backspace"),
      edit("enter"),
    );
    assert.equal(session.view().exaggerate, 2.5);
    assert.match((await does(set("time", "25:00"))).line, /time: expected a time of day.*"25:00"/);
    await does(set("water", "40"), set("view", "orbit"), set("minimap", "on"));
    const { view, minimap } = session.snapshot();
    assert.deepEqual([view.time, view.water, view.block, minimap], [null, 40, true, true]);
  }));

Deno.test("in a terminal of any height, the selected row is on screen", () =>
  withSession(RAMP, ABOVE, async (does) => {
    const { dialog } = await does("settings");
    for (const height of [3, 10, 23, 44]) {
      dialog.rows.forEach(({ label }, selected) => {
        const { lines, columns } = cardFor({ dialog: { ...dialog, selected } }, 80, height, false);
        assert.ok(lines.length <= height && lines.every(({ text }) => text.length <= columns - 2));
        assert.ok(lines.find(({ style }) => style === "selected").text.startsWith(label), label);
      });
    }
  }));
