import assert from "node:assert/strict";
import { Session } from "../../src/explore/session.ts";
import { sleep, until } from "../terminal/until.ts";
import { site } from "./sites.ts";

const HINT = "arrows move · A/D turn · Tab settings · ? help · Esc quit";

/** Runs a session on a renderer that draws grey and takes `drawMs`, and logs what it does. */
async function withSession({ options = {}, drawMs = 0, host = {} }, body) {
  const log = { views: [], order: [], ticks: 0, image: null, hud: null };
  const renderer = {
    revision: 0,
    load() {},
    async draw(view, { width, height }, { hurry }) {
      assert.ok(hurry);
      log.views.push(view);
      log.order.push("draw");
      await sleep(drawMs);
      return { width, height, data: new Uint8Array(width * height * 4).fill(128) };
    },
  };
  const display = {
    size: { width: 80, height: 46 },
    frameSize: () => (log.ticks++, display.size),
    wantsFrame: () => false,
    show: (image, hud) => Object.assign(log, { image, hud }).order.push("show"),
  };
  const world = site(21, 21, () => 10, { stride: 100 });
  const session = new Session({
    world,
    renderer,
    display,
    host: { setMusic() {}, ...host },
    options,
  });
  const running = session.run();
  const press = (command) => session.act({ kind: "command", command });
  const ticks = (count, from = log.ticks) => until(() => log.ticks >= from + count);
  try {
    await until(() => log.hud);
    await body({ session, renderer, display, log, press, ticks });
  } finally {
    press("quit");
    await running;
  }
}

const WALK = { view: "walk", camera: [1000, 1500, 0, 0, 0] };

Deno.test("a still scene at rest draws only when something changes", async () => {
  await withSession(
    { options: { ...WALK, still: true } },
    async ({ renderer, display, log, ticks }) => {
      await ticks(6);
      assert.equal(log.views.length, 1);
      renderer.revision++;
      await ticks(4);
      display.size = { width: 40, height: 20 };
      await ticks(4);
      assert.deepEqual([log.views.length, log.image.width], [3, 40]);
    },
  );
});

Deno.test("slow frames are dropped, overlap with showing, and leave the walk its speed", async () => {
  await withSession({ options: WALK, drawMs: 110 }, async ({ log, press }) => {
    press("autoWalk");
    await until(() => log.views.length >= 9);
    const [from, to] = log.views.slice(-2);
    assert.ok(to.frame - from.frame >= 3);
    assert.ok(
      Math.abs(from.camera.row - to.camera.row - (to.frame - from.frame) * 6 / 30) < 0.01,
    );
    assert.deepEqual(log.order.slice(0, 6), [
      "draw",
      "show",
      "draw",
      "draw",
      "show",
      "draw",
    ]);
  });
});

Deno.test("nothing is drawn while the display is busy, and the walk goes on", async () => {
  await withSession(
    { options: WALK },
    async ({ session, display, log, press, ticks }) => {
      display.size = null;
      press("autoWalk");
      const drawn = log.views.length;
      await ticks(5);
      assert.equal(log.views.length, drawn);
      assert.ok(session.view().camera.row < 1500);
    },
  );
});

Deno.test("the status line gives the hint, then readings that fit any width", async () => {
  const host = { describePlace: () => ({ text: "37.1234°N 119.1234°W", north: 0 }) };
  await withSession({ options: WALK, host }, async ({ log, press, ticks }) => {
    assert.equal(log.hud.status(80), HINT);
    press("help");
    await ticks(3);
    assert.match(
      log.hud.status(80),
      /119.1234°W.*ground 10.0 m.*slope 0°.* 0°.*\d+ fps.*\? help/,
    );
    for (let columns = 0; columns < 130; columns++) {
      assert.ok([...log.hud.status(columns)].length <= columns);
    }
    assert.ok(
      log.hud.help.length <= 21 &&
        log.hud.help.every((line) => line.length <= 76),
    );
  });
});

Deno.test("a picture's path, or why there is none, is shown and kept", async () => {
  const outcomes = [() => Promise.resolve("a.png"), () => Promise.reject(new Error("disk full"))];
  const host = { savePicture: () => outcomes.shift()() };
  await withSession(
    { options: WALK, host },
    async ({ session, log, press }) => {
      press("picture");
      await until(() => log.hud.status(80).includes("a.png"));
      press("picture");
      await until(() => session.snapshot().notices.length === 2);
      assert.deepEqual(session.snapshot().notices, [
        "Saved a.png",
        "No picture saved: disk full",
      ]);
    },
  );
});

Deno.test("a held P saves two pictures, and says so while they are drawn", async () => {
  const done = Promise.withResolvers();
  let count = 0;
  const host = { savePicture: () => done.promise.then(() => `${++count}.png`) };
  await withSession({ options: WALK, host }, async ({ session, log, press }) => {
    for (let repeat = 0; repeat < 90; repeat++) press("picture");
    await until(() => log.hud.status(80).includes("Saving a picture"));
    done.resolve();
    await until(() => log.hud.status(80).includes("Saved"));
    assert.deepEqual(session.snapshot().notices, ["Saved 1.png", "Saved 2.png"]);
  });
});

Deno.test("a busy display gets to announce a picture before it is drawn", async () => {
  let onSave;
  const host = { savePicture: () => Promise.resolve(onSave()) };
  await withSession({ options: WALK, host }, async ({ display, log, press, ticks }) => {
    const { size } = display;
    display.size = null;
    await ticks(2);
    log.order.length = 0;
    const saved = new Promise((resolve) => onSave = () => resolve([...log.order]));
    press("picture");
    await ticks(2);
    display.size = size;
    assert.ok((await saved).includes("show"));
  });
});

Deno.test("quitting waits neither for a frame nor for a picture that never comes", async () => {
  const signals = [], never = new Promise(() => {});
  const host = { savePicture: (_view, signal) => signals.push(signal) && never };
  await withSession({ options: WALK, host }, async ({ renderer, press }) => {
    await new Promise((drawing) => renderer.draw = () => (drawing(), never));
    press("picture");
  });
  assert.deepEqual(signals.map(({ aborted }) => aborted), [true]);
});

Deno.test("a notice that is withdrawn never comes back", async () => {
  await withSession({ options: WALK }, async ({ session, log, ticks }) => {
    session.notice("bad map");
    session.notice("good map");
    session.withdraw("bad map");
    session.withdraw("good map");
    await ticks(2);
    assert.deepEqual([log.hud.status(80), session.snapshot().notices], [HINT, []]);
  });
});

Deno.test("M switches the music", async () => {
  const calls = [];
  const host = { setMusic: (on) => void calls.push(on) };
  await withSession(
    { options: { ...WALK, music: true }, host },
    ({ press }) => {
      press("music");
      press("music");
      assert.deepEqual(calls, [true, false, true]);
    },
  );
});

Deno.test("the minimap marks the camera's place and heading", async () => {
  const options = { view: "walk", camera: [500, 1500, 0, 90, 0], minimap: true };
  await withSession({ options }, ({ log }) => {
    const centreOf = (test) => {
      const found = [];
      for (let at = 0; at < 80 * 46; at++) {
        if (test(...log.image.data.subarray(at * 4, at * 4 + 3))) {
          found.push(at);
        }
      }
      const mean = (of) => found.reduce((sum, at) => sum + of(at), 0) / found.length;
      return [mean((at) => at % 80), mean((at) => Math.floor(at / 80))];
    };
    const map = centreOf((r, g, b) => r !== 128 || g !== 128 || b !== 128);
    const marker = centreOf((r, g) => r === 255 && g < 50);
    const sight = centreOf((r, g, b) => r > 150 && g > 150 && b < 100);
    assert.ok(map[0] > 60 && map[1] < 15);
    assert.ok(marker[0] < map[0] - 3 && marker[1] > map[1] + 3);
    assert.ok(sight[0] > marker[0] + 2 && sight[1] === marker[1]);
  });
});

Deno.test("a renderer's failure ends the run with its error", async () => {
  const session = new Session({
    world: site(3, 3, () => 0),
    renderer: { revision: 0, load() {}, draw: () => Promise.reject(new Error("crashed")) },
    display: { frameSize: () => ({ width: 1, height: 1 }), wantsFrame: () => false, show() {} },
    host: {},
    options: {},
  });
  await assert.rejects(session.run(), /crashed/);
  await sleep(5);
});
