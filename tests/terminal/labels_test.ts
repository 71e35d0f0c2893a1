import assert from "node:assert/strict";
import { AnsiStream } from "../../src/terminal/stream.ts";
import { Replay } from "./replay.ts";

const sighting = (id, text, x, y) => ({ id, text, x, y, colour: [255, 255, 255], clear: 1 });
const NAMES = ["Pica d'Estats", "富士山", "Ólympos", "Эльбрус"];
const row = (shift) =>
  NAMES.map((name, id) => sighting(id, name, 0.2 + id / 6 + shift, 0.6 - id % 2 / 4));

function streamOf(display) {
  const stream = new AnsiStream({ columns: 80, rows: 24, colors: "truecolor", display });
  const { width, height } = stream.frameSize, data = new Uint8Array(width * height * 4).fill(90);
  return (sightings) => stream.encode({ width, height, data, sightings });
}

Deno.test("labels are whole text over their points, and leave nothing behind", async () => {
  const send = streamOf("half"), replay = new Replay(80, 24);
  const lines = () => Array.from({ length: 24 }, (_, y) => replay.line(y));
  for (let frame = 0; frame < 12; frame++) {
    await replay.write(send(row(frame / 100)));
    const words = lines().join(" ").match(/[\p{L}']+( d'Estats)?/gu);
    assert.deepEqual(words.toSorted(), NAMES.toSorted(), lines().join("\n"));
    // The first point is in row 14.
    assert.equal(lines()[13].indexOf("▾"), Math.floor(80 * (0.2 + frame / 100)));
  }
  await replay.write(send([]));
  assert.ok(replay.picture().data.every((byte, at) => at % 4 === 3 || byte === 90));
});

Deno.test("labels at rest send no bytes", () => {
  for (const display of ["half", "quadrant", "ascii", "sixel", "kitty"]) {
    const [bare, labelled] = [[], row(0)].map((sightings) => {
      const send = streamOf(display);
      return [1, 2, 3].map(() => send(sightings).length);
    });
    assert.ok(
      labelled[0] !== bare[0] && labelled[2] === bare[2],
      `${display}: ${labelled}, ${bare}`,
    );
  }
});
