// Jingle Bells (James Lord Pierpont, 1857; public domain): the chorus, then the verse.

export interface Note {
  /** Semitones above the A of 440 Hz. */
  readonly pitch: number;
  readonly beats: number;
}

export const BEAT_SECONDS = 0.3;

// A capital is in the octave from C5, a small letter in the one below; then beats, if not one.
const CHORUS_OPENING = "E E E2 | E E E2 | E G C1.5 D0.5 | E4 | F F F1.5 F0.5 | F E E E0.5 E0.5";
const SCORE = `
  ${CHORUS_OPENING} | E D D E | D2 G2 |
  ${CHORUS_OPENING} | G G F D | C4 |
  g E D C | g3 g0.5 g0.5 | g E D C | a4 | a F E D | b4 | G G F D | E4 |
  g E D C | g4 | g E D C | a3 a | a F E D | G G G G | A G F D | C2 G2`;

export const TUNE: readonly Note[] = [...SCORE.matchAll(/([a-gA-G])([\d.]*)/g)].map(
  ([, letter, beats]): Note => ({
    pitch: "c d ef g a bC D EF G A B".indexOf(letter) - 9,
    beats: Number(beats || 1),
  }),
);
