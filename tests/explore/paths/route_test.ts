import assert from "node:assert/strict";
import { arrive } from "../../../src/explore/arrival.ts";
import { openFilm } from "../../../src/explore/paths/film.ts";
import { cast, pixelOf } from "../../scene/ray_caster.ts";
import { chunkedWorld } from "../../support/chunked.ts";
import { gridOf, hills, worldOf } from "../../support/landscape.ts";

const SIDE = 161, FRAMES = 300;
/** Its steepest slopes are just under the 72° at which the camera looks down at most. */
const rugged = (col, row) => 40 + 1.8 * hills(col, row), GRID = gridOf(SIDE, SIDE, rugged);
const groundAt = (col, row) => 200 - cast(GRID, [col, row, 200], [0, 1e-9, -1]);

const trace = (at) => Array.from({ length: 2001 }, (_, n) => at(n / 2000));
const TRACKS = {
  "a straight line": trace((t) => [30 + 100 * t, 40 + 70 * t]),
  "a loop": trace((t) => [80 + 35 * Math.sin(6.28 * t), 80 + 35 * Math.cos(6.28 * t)]),
  "there and back": trace((t) => [130 - 180 * Math.abs(t - 0.5), 70]),
  "hairpins": trace((t) => [50 + 60 * t, 80 + 12 * Math.sin(40 * t)]),
};

/** The point that a walker who sets off and stops gently has reached, to within 1% of the way. */
function walkerAt(track, frame) {
  const reached = [0];
  track.slice(1).forEach(([x, y], n) =>
    reached.push(reached[n] + Math.hypot(x - track[n][0], y - track[n][1]))
  );
  const share = Math.min(Math.max((frame / (FRAMES - 1) - 0.04) / 0.92, 0), 1);
  return track[reached.findIndex((along) => along >= share * reached.at(-1))];
}

/** `cell` is the metres in one of the world's cells. */
async function check(world, cell, name) {
  const arrival = await arrive(world, { route: TRACKS[name].flat(), duration: FRAMES / 30 });
  const film = openFilm(arrival.world, arrival.options, 16 / 9), cameras = [];
  assert.equal(film.frames, FRAMES);
  for (let frame = 0; frame < FRAMES; frame++) {
    const { col, row, alt, heading, pitch } = film.view(frame).camera;
    const eye = [col, row, alt / cell], at = `${name}, frame ${frame}`;
    cameras.push([...eye, heading, pitch]);
    assert.ok(eye[2] > groundAt(col, row) + 2, `${at}: the camera is too low`);
    const walker = walkerAt(TRACKS[name], frame), place = [...walker, groundAt(...walker) + 0.5];
    const [x, y] = pixelOf(cameras[frame], 160, 90, place);
    assert.ok(x > 8 && x < 152 && y > 4 && y < 86, `${at}: the walker is at ${x}, ${y}`);
    assert.ok(cast(GRID, eye, place.map((to, k) => to - eye[k])) >= 1, `${at}: a hill hides it`);
    if (frame < 2) continue;
    const jerks = cameras[frame].map((now, k) =>
      Math.abs((now - 2 * cameras[frame - 1][k] + cameras[frame - 2][k] + 900) % 360 - 180)
    );
    assert.ok(Math.max(...jerks) < 0.25, `${at}: the camera jerks by ${jerks}`);
  }
}

Deno.test("the camera follows a track smoothly, sees it and stays out of the ground", async () => {
  for (const name in TRACKS) await check(worldOf(GRID), 1, name);
});

Deno.test("it does so on a map in chunks too", async () => {
  const world = chunkedWorld(900, 900, (col, row) => 10 * rugged(col, row), { exaggerate: 1 });
  await check(world, 10, "a straight line");
});
