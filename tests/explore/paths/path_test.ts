import assert from "node:assert/strict";
import { InputError } from "../../../src/core/errors.ts";
import { openFilm } from "../../../src/explore/paths/film.ts";
import { formatPath, parsePath } from "../../../src/explore/paths/path_file.ts";
import { decodeText } from "../../../src/formats/bytes/text.ts";
import { seededRandom } from "../../../src/math/random.ts";
import { awkwardSites, drawnHeight, explore, randomCave } from "../sites.ts";

const SITES = awkwardSites();
const parse = (text) => parsePath(decodeText(new TextEncoder().encode(text)));
const CLEAN = `{"version": 1, "keys": [
{"frame": 10, "camera": [0, 0, 50, 350, 0], "wireframe": true},
{"frame": 20, "camera": [10, 20, 70, 30, -10], "water": 3, "view": "orbit"}]}`;

Deno.test("a path is linear between keys, turns the short way, and holds its ends", () => {
  const film = openFilm(SITES.flat, { path: parse(CLEAN) }, 1);
  assert.equal(film.frames, 21);
  assert.deepEqual(film.view(15).camera, { col: 5, row: 10, alt: 60, heading: 10, pitch: -5 });
  assert.deepEqual(film.view(0).camera, film.view(10).camera);
  assert.deepEqual(film.view(99).camera, film.view(20).camera);
  const settings = ({ wireframe, water, block, frame }) => [wireframe, water, block, frame];
  assert.deepEqual(settings(film.view(19)), [true, null, false, 19]);
  assert.deepEqual(settings(film.view(20)), [true, 3, true, 20]);
});

Deno.test("a path reads the same however an editor saved it", () => {
  const clean = parse(CLEAN);
  assert.deepEqual(parse(`\ufeff\r\n${CLEAN.replaceAll("\n", "\r\n\r\n\t")}\r\n`), clean);
  assert.deepEqual(parse(CLEAN.toUpperCase().replace("TRUE", "true")), clean);
  const utf16 = Uint16Array.from(`\ufeff${CLEAN}`, (character) => character.charCodeAt(0));
  assert.deepEqual(parsePath(decodeText(new Uint8Array(utf16.buffer))), clean);
  assert.deepEqual(parse(formatPath({ keys: clean.keys.toReversed() })), clean);
});

Deno.test("a bad path is refused by naming the cause", () => {
  for (
    const [text, cause] of [
      [CLEAN.replace('"version": 1', '"version": 3'), /version 3, newer/],
      [CLEAN.replace('"version": 1,', ""), /"version"/],
      [CLEAN.replace("50,", "50,5,"), /key 1 .*point, not a comma/],
      [CLEAN.replace("70", "1e999"), /key 2 .*five numbers/],
      [CLEAN.replace('"frame": 20', '"frame": 10'), /two keys at frame 10/],
      [CLEAN.replace("true", '"yes"'), /"wireframe" must be true or false/],
      ['{"version": 1, "keys": []}', /no "keys"/],
      ['{"version": 1, "keys": [null]}', /key 1/],
      ["", /empty/],
    ]
  ) assert.throws(() => parse(text), cause);
  for (let length = 0; length < CLEAN.length; length++) {
    assert.throws(() => parse(CLEAN.slice(0, length)), InputError);
  }
});

Deno.test("a recording replays to the same views, in a film and while exploring", () => {
  const commands = [
    "wireframe",
    "reflection",
    "snow",
    "snowTexture",
    "view",
    "faster",
    "waterUp",
    "timeUp",
  ];
  for (const still of [false, true]) {
    const random = seededRandom(5);
    const { explorer, hold, press, run } = explore(SITES.hills, { record: true, still });
    const views = [explorer.view];
    for (let step = 1; step < 900; step++) {
      if (random() < 0.05) {
        press(commands[Math.floor(random() * commands.length)]);
      }
      if (step % 60 === 0) {
        ["forward", "turnLeft"].forEach((move) => hold(move, random() < 0.4));
      }
      run(1);
      views.push(explorer.view);
    }
    const path = parse(formatPath(explorer.recording));
    const film = openFilm(SITES.hills, { path }, 1),
      replay = explore(SITES.hills, { path });
    assert.equal(film.frames, 900);
    views.forEach((view, frame) => {
      assert.deepEqual(film.view(frame), view);
      assert.deepEqual(replay.explorer.view, view);
      replay.run(1);
    });
  }
});

Deno.test("a recording is version 1 until it holds a change that version 1 can't", () => {
  const { explorer, press, run } = explore(SITES.hills, { record: true, palette: "gray" });
  const version = () => JSON.parse(formatPath(explorer.recording)).version;
  const views = [explorer.view];
  for (const command of ["wireframe", "waterUp", "palette", "exaggerateUp", "palette"]) {
    assert.equal(version(), views.length <= 3 ? 1 : 2);
    press(command);
    run(1);
    views.push(explorer.view);
  }
  assert.deepEqual(views.map((view) => view.palette).slice(2), [
    "gray",
    "slope",
    "slope",
    "natural",
  ]);
  assert.equal(views.at(-1).exaggerate, 1.25);
  const path = parse(formatPath(explorer.recording));
  const film = openFilm(SITES.hills, { path, palette: "gray" }, 1);
  views.forEach((view, frame) => assert.deepEqual(film.view(frame), view));
});

Deno.test("a version 1 file's members that only version 2 knows are ignored, as they were", () => {
  const keys = [{ frame: 0, camera: [0, 0, 9, 0, 0], palette: "mine", fog: 3 }];
  assert.deepEqual(parse(JSON.stringify({ version: 1, keys })).keys, [
    { frame: 0, camera: [0, 0, 9, 0, 0] },
  ]);
  assert.throws(
    () => parse(JSON.stringify({ version: 2, keys })),
    /"palette" must be one of natural/,
  );
});

Deno.test("a pause of any length takes two keys", () => {
  const { explorer, run } = explore(SITES.flat, { record: true });
  run(500);
  assert.deepEqual(explorer.recording.keys.map((key) => key.frame), [0, 500]);
});

Deno.test("moving takes over from a playback, where it has got to", () => {
  const { explorer, hold, run } = explore(SITES.flat, { path: parse(CLEAN) });
  run(15);
  hold("turnLeft");
  assert.deepEqual([run(10).col, explorer.progress.playing], [5, false]);
});

Deno.test("a tour is smooth and never enters the ground, the water or a roof", () => {
  const caves = { cave: randomCave(3), other: randomCave(4) };
  for (const [name, map] of Object.entries({ ...SITES, ...caves })) {
    const { terrain: t } = map, film = openFilm(map, { tour: true }, 1);
    const side = Math.max(t.width * t.cellX, t.height * t.cellY) * t.stride;
    const cameras = Array.from({ length: film.frames * 2 - 1 }, (_, n) => film.view(n / 2).camera);
    let travelled = 0;
    cameras.forEach(({ col, row, alt, heading, pitch }, n) => {
      const where = `${name}, frame ${n / 2}`;
      assert.ok(!(alt <= drawnHeight(t, t.heights, col, row)), where);
      assert.ok(alt > (map.defaults.water ?? t.min), where);
      if (t.cave) {
        assert.ok(alt < drawnHeight(t, t.cave.ceiling, col, row), where);
      }
      const before = cameras[Math.max(n - 2, 0)];
      const stride = Math.hypot((col - before.col) * t.cellX, (row - before.row) * t.cellY);
      const turn = Math.abs((heading - before.heading + 540) % 360 - 180);
      assert.ok(stride < side / 200 && turn < 3 && Math.abs(pitch - before.pitch) < 1, where);
      assert.ok(
        Math.abs(alt - before.alt) * t.zScale <
          Math.max(side, t.max - t.min) / 50,
        where,
      );
      travelled += stride / 2;
    });
    assert.ok(travelled > side / 10, `${name} went only ${travelled}`);
  }
});
