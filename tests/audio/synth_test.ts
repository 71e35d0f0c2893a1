import assert from "node:assert/strict";
import { SAMPLE_RATE, synthesise } from "../../src/audio/synth.ts";

const samples = synthesise();
const EIGHTH = 0.15 * SAMPLE_RATE;

// The song in scale degrees from C5, with "," an octave down; each "-" holds for another eighth.
const OPENING = "3-3-3--- 3-3-3--- 3-5-1--2 3------- 4-4-4--4 4-3-3-33";
const SONG = `${OPENING} 3-2-2-3- 2---5--- ${OPENING} 5-5-4-2- 1-------
  5,-3-2-1- 5,-----5,5, 5,-3-2-1- 6,------- 6,-4-3-2- 7,------- 5-5-4-2- 3-------
  5,-3-2-1- 5,------- 5,-3-2-1- 6,-----6,- 6,-4-3-2- 5-5-5-5- 6-5-4-2- 1---5---`;
const EXPECTED = [...SONG.matchAll(/(\d)(,?)(-*)/g)].map(([, degree, low, held]) => ({
  midi: (low ? 60 : 72) + [0, 2, 4, 5, 7, 9, 11][degree - 1],
  eighths: 1 + held.length,
}));

/** The amplitude of one frequency in a Hann window. */
function amplitude(hertz, from, length) {
  let re = 0, im = 0;
  for (let n = 0; n < length; n++) {
    const value = samples[from + n] * (1 - Math.cos(2 * Math.PI * n / length));
    re += value * Math.cos(2 * Math.PI * hertz * n / SAMPLE_RATE);
    im += value * Math.sin(2 * Math.PI * hertz * n / SAMPLE_RATE);
  }
  return 2 * Math.hypot(re, im) / length;
}

/** The energy of the third difference, which a note's high partials make jump. */
function brightness(from) {
  let sum = 0;
  for (let n = from; n < from + 600; n++) {
    sum += (samples.at(n) - 3 * samples.at(n - 1) + 3 * samples.at(n - 2) -
      samples.at(n - 3)) ** 2;
  }
  return sum;
}

const hertzOf = (midi) => 440 * 2 ** ((midi - 69) / 12);

Deno.test("the samples hold the pitches and lengths of Jingle Bells", () => {
  const heard = [];
  for (let at = 0; at < samples.length; at += EIGHTH) {
    if (brightness(at) < 1.3 * brightness(at - 600)) {
      heard.at(-1).eighths++;
      continue;
    }
    const levels = Array.from(
      { length: 30 },
      (_, n) => amplitude(hertzOf(60 + n), at + 3500, 3000),
    );
    heard.push({ midi: 60 + levels.indexOf(Math.max(...levels)), eighths: 1 });
  }
  assert.deepEqual(heard, EXPECTED);
  assert.equal(samples.length, 32 * 8 * EIGHTH);
});

Deno.test("a note is a bell's: struck, dying away, with a partial between the harmonics", () => {
  const start = 24 * EIGHTH, pitch = hertzOf(76);
  const level = (ratio, seconds) => amplitude(pitch * ratio, start + seconds * SAMPLE_RATE, 4410);
  assert.ok(level(1, 0) > 2 * level(1, 0.5) && level(1, 0.5) > 2 * level(1, 1));
  assert.ok(level(2.76, 0) > 10 * level(3, 0));
  assert.ok(level(2.76, 0.6) / level(2.76, 0) < level(1, 0.6) / level(1, 0) / 2);
});

Deno.test("the tune doesn't clip, and joins its own start without a click", () => {
  const peak = samples.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  assert.ok(peak > 0.3 && peak < 0.9);
  const jump = (at) => Math.abs(samples.at(at) - samples.at(at - 1));
  const usual = Math.max(...Array.from({ length: 200 }, (_, n) => jump(-1 - n)));
  assert.ok(jump(0) <= usual * 1.05 && usual < 0.01);
});
