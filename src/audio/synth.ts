// The tune, played on handbells.

import { cosDeg, exp, pow, sinDeg } from "../math/portable.ts";
import { BEAT_SECONDS, TUNE } from "./tune.ts";

export const SAMPLE_RATE = 44100;

/** A bell's partials aren't whole multiples of its pitch, and the high ones die first. */
const PARTIALS = [
  { ratio: 1, level: 1, decaySeconds: 0.42 },
  { ratio: 2.003, level: 0.3, decaySeconds: 0.3 },
  { ratio: 2.76, level: 0.36, decaySeconds: 0.2 },
  { ratio: 4.07, level: 0.16, decaySeconds: 0.12 },
  { ratio: 5.4, level: 0.14, decaySeconds: 0.07 },
  { ratio: 8.93, level: 0.07, decaySeconds: 0.03 },
];
const STRIKE_SECONDS = 0.002;
/** A bell rings on for this long after its note, while a hand damps it. */
const DAMP_SECONDS = 0.12;
const PEAK = 0.6;

/** One note, from silence to silence. */
function ring(pitch: number, seconds: number): Float32Array {
  const sound = new Float32Array(Math.round((seconds + DAMP_SECONDS) * SAMPLE_RATE));
  for (const { ratio, level, decaySeconds } of PARTIALS) {
    // A point that turns and shrinks by the same amount each sample traces a dying sine.
    const turn = 360 * 440 * pow(2, pitch / 12) * ratio / SAMPLE_RATE;
    const shrink = exp(-1 / (decaySeconds * SAMPLE_RATE));
    const cos = shrink * cosDeg(turn), sin = shrink * sinDeg(turn);
    let x = level, y = 0;
    for (let at = 0; at < sound.length; at++) {
      sound[at] += y;
      const nextX = x * cos - y * sin;
      y = x * sin + y * cos;
      x = nextX;
    }
  }
  const strike = STRIKE_SECONDS * SAMPLE_RATE, damp = DAMP_SECONDS * SAMPLE_RATE;
  for (let at = 0; at < sound.length; at++) {
    sound[at] *= Math.min(at / strike, 1, (sound.length - at) / damp);
  }
  return sound;
}

/** One round of the tune, mono, from −1 to 1. The last note rings on into the first, so it loops. */
export function synthesise(): Float32Array<ArrayBuffer> {
  const samplesPerBeat = BEAT_SECONDS * SAMPLE_RATE;
  const totalBeats = TUNE.reduce((sum, note) => sum + note.beats, 0);
  const samples = new Float32Array(Math.round(totalBeats * samplesPerBeat));
  const notes = new Map<string, Float32Array>();
  let beat = 0;
  for (const { pitch, beats } of TUNE) {
    const name = `${pitch} ${beats}`;
    const note = notes.get(name) ?? ring(pitch, beats * BEAT_SECONDS);
    notes.set(name, note);
    const start = Math.round(beat * samplesPerBeat);
    const accent = beat % 4 === 0 ? 1 : 0.85;
    for (let at = 0; at < note.length; at++) {
      samples[(start + at) % samples.length] += accent * note[at];
    }
    beat += beats;
  }
  let peak = 0;
  for (let at = 0; at < samples.length; at++) peak = Math.max(peak, Math.abs(samples[at]));
  for (let at = 0; at < samples.length; at++) samples[at] *= PEAK / peak;
  return samples;
}
