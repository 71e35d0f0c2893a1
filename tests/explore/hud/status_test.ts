import assert from "node:assert/strict";
import { StatusLine } from "../../../src/explore/hud/status.ts";

const READINGS = ["walk · ground 12 m · 30 fps · ? help", "12 m ? help"];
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
    READINGS[0],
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

Deno.test("a mouse that points gets its readings, and the opening notices where they fit too", () => {
  const pointed = (columns) => {
    const status = Object.assign(new StatusLine("hint", [LONG]), { pointing: true });
    status.dropHint(0, true);
    return linesOf(status, columns);
  };
  assert.deepEqual(pointed(80), [READINGS[0]]);
  assert.deepEqual(pointed(120), [`${READINGS[0]} · ${LONG}`, READINGS[0]]);
});
