import assert from "node:assert/strict";
import { DEFAULT_TOLERANCE } from "../../../src/options/program.ts";
import { Pacer } from "../../../src/terminal/device/pacer.ts";
import { PixelBudget } from "../../../src/terminal/pixel_budget.ts";

/**
 * Twenty seconds on a simulated link with an endless buffer, of which the last ten are measured.
 * A frame is 60 kB at the default tolerance, and less in proportion at a greater one.
 */
function simulate({ megabits, roundTrip, tolerance, moving = true, stall = () => 0 }) {
  const pacer = new Pacer(tolerance), answers = [roundTrip], delays = [];
  let linkFreeAt = 0;
  pacer.sent(0, 0);
  for (let tick = 1; tick <= 600; tick++) {
    const now = tick * 1000 / 30;
    while (answers[0] <= now) pacer.answered(answers.shift());
    pacer.givesUp(now);
    if (!pacer.hasRoom(now)) continue;
    const bytes = 60_000 * DEFAULT_TOLERANCE / pacer.allowance.tolerance;
    linkFreeAt = Math.max(linkFreeAt, now) + stall(tick) + bytes / (megabits(now) * 125);
    if (pacer.sent(bytes, now)) answers.push(linkFreeAt + roundTrip);
    pacer.adapt(bytes, moving);
    if (tick > 300) delays.push(linkFreeAt - now);
  }
  const { tolerance: last } = pacer.allowance;
  return { fps: delays.length / 10, delay: Math.max(...delays), tolerance: last };
}

Deno.test("a fast link carries every frame at the default tolerance, however far away", () => {
  for (const roundTrip of [0.2, 60, 400]) {
    const { fps, tolerance } = simulate({ megabits: () => 100, roundTrip });
    assert.deepEqual([fps, tolerance], [30, DEFAULT_TOLERANCE]);
  }
});

Deno.test("on a narrower link the tolerance rises to keep the frame rate, and nothing queues", () => {
  const { fps, delay, tolerance } = simulate({ megabits: () => 10, roundTrip: 60 });
  assert.equal(fps, 30);
  assert.ok(delay < 40 && tolerance > DEFAULT_TOLERANCE);
});

Deno.test("on a slow link frames are dropped, but the link stays busy", () => {
  const { fps, delay, tolerance } = simulate({ megabits: () => 1, roundTrip: 60 });
  const frameMs = 60_000 * DEFAULT_TOLERANCE / tolerance / 125;
  assert.ok(fps * frameMs > 950, `${fps} fps`);
  assert.ok(delay < frameMs + 40, `${delay} ms`);
});

Deno.test("the pace follows a link that slows down or recovers", () => {
  const slowed = simulate({ megabits: (now) => now < 5000 ? 100 : 1, roundTrip: 60 });
  const frameMs = 60_000 * DEFAULT_TOLERANCE / slowed.tolerance / 125;
  assert.ok(slowed.delay < 2 * frameMs, `${slowed.delay} ms`);
  const recovered = simulate({ megabits: (now) => now < 5000 ? 1 : 100, roundTrip: 60 });
  assert.deepEqual([recovered.fps, recovered.tolerance], [30, DEFAULT_TOLERANCE]);
});

Deno.test("the picture is kept fine at rest, and where bytes aren't what holds it up", () => {
  const resting = simulate({ megabits: () => 10, roundTrip: 60, moving: false });
  const busy = simulate({ megabits: () => 100, roundTrip: 1, stall: (tick) => tick % 3 ? 0 : 90 });
  assert.deepEqual([resting.tolerance, busy.tolerance], [DEFAULT_TOLERANCE, DEFAULT_TOLERANCE]);
});

Deno.test("a tolerance that the user gave is kept", () => {
  assert.equal(simulate({ megabits: () => 1, roundTrip: 60, tolerance: 3 }).tolerance, 3);
});

Deno.test("a terminal that never answers is asked no more, and gets every frame", () => {
  assert.equal(simulate({ megabits: () => 100, roundTrip: Infinity }).fps, 30);
});

Deno.test("a lost answer delays frames once, and pacing then resumes", () => {
  const pacer = new Pacer();
  pacer.sent(0, 0);
  pacer.answered(1);
  pacer.sent(50_000, 10);
  assert.deepEqual([pacer.givesUp(1000), pacer.hasRoom(1000)], [false, false]);
  assert.deepEqual([pacer.givesUp(4000), pacer.hasRoom(4000)], [true, true]);
  assert.equal(pacer.sent(50_000, 4000), false);
  pacer.resume();
  assert.deepEqual([pacer.sent(50_000, 4100), pacer.owed], [true, 1]);
});

Deno.test("pixel modes shrink to keep up, and sharpen at rest as far as the link allows", () => {
  const resolution = new PixelBudget(), pixels = 1_000_000;
  resolution.measure(pixels, 120, pixels);
  assert.equal(resolution.shrink(pixels, "moving", Infinity), 2);
  assert.equal(resolution.shrink(pixels, "resting", Infinity), 1);
  assert.equal(resolution.shrink(pixels, "resting", 1250), 2);
});
