import assert from "node:assert/strict";
import { StatusLine } from "../../../src/explore/hud/status.ts";

const camera = { col: 12, row: 34, alt: 56, heading: 359.8, pitch: 0 };
const READINGS = { mode: "walk", camera, decimals: 1, slope: NaN, place: "", fps: 30 };
const LONG = "Water covers the lowest ground, up to 12; --water off drains it.";

/** Each different line that a minute brings. */
function linesOf(status, columns) {
  const lines = new Set();
  for (let now = 0; now < 60_000; now += 100) {
    status.advance(now);
    lines.add(status.text(READINGS, columns));
  }
  return [...lines];
}

Deno.test("opening notices stand beside the hint, or take turns with it", () => {
  assert.deepEqual(linesOf(new StatusLine("hint", [LONG]), 80), [`hint · ${LONG}`]);
  assert.deepEqual(linesOf(new StatusLine("hint", [LONG]), 45), [
    "hint",
    "Water covers the lowest ground, up to 12;",
    "--water off drains it.",
  ]);
});

Deno.test("the first key brings the readings", () => {
  const status = new StatusLine("hint", [LONG]);
  status.dropHint(0);
  assert.deepEqual(linesOf(status, 80), [
    "walk · 12.0,34.0 · alt 56.0 · heading 0° N · 30 fps · ? help",
  ]);
});

Deno.test("a notice stays text, and comes back after a flash", () => {
  const status = new StatusLine("hint", []);
  status.notice("a\x1b[2J\nb", 0);
  status.flash("snow on", 0);
  assert.deepEqual(linesOf(status, 80), [
    "hint · snow on",
    "hint · a\\x1b[2J b",
    "hint",
  ]);
});
