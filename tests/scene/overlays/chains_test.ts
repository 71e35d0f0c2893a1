import assert from "node:assert/strict";
import { seededRandom } from "../../../src/math/random.ts";
import { chained } from "../../../src/scene/overlays/chains.ts";

/** Every step of some lines, whichever way it is walked. */
const stepsOf = (lines) =>
  lines.flatMap((line) =>
    Array.from(
      { length: line.length / 2 - 1 },
      (_, n) => [line.slice(2 * n, 2 * n + 2), line.slice(2 * n + 2, 2 * n + 4)].sort().join(" "),
    )
  ).sort();

Deno.test("pieces that meet end to end become one line, in any order and direction", () => {
  const pieces = [[2, 0, 3, 1], [0, 0, 1, 5, 1, 0], [4, 4, 3, 1], [2, 0, 1, 0], [9, 9, 8, 8]];
  assert.deepEqual(chained(pieces, Infinity), [[0, 0, 1, 5, 1, 0, 2, 0, 3, 1, 4, 4], [9, 9, 8, 8]]);
  assert.deepEqual(chained([[7, 7], []], Infinity), [[7, 7], []]);
});

Deno.test("chaining a network neither adds nor loses a step, and keeps within its span", () => {
  const random = seededRandom(3), whole = (most) => Math.floor(random() * most);
  for (const span of [Infinity, 3]) {
    const pieces = Array.from({ length: 300 }, () => {
      const col = whole(30);
      return Array.from({ length: 2 + whole(3) }, () => [col + whole(3), whole(3)]).flat();
    });
    const lines = chained(pieces, span);
    assert.deepEqual(stepsOf(lines), stepsOf(pieces));
    assert.ok(lines.length < pieces.length / 2, `${lines.length} lines`);
    for (const cols of lines.map((line) => line.filter((_, at) => at % 2 === 0))) {
      assert.ok(Math.max(...cols) - Math.min(...cols) <= 2 * span);
    }
  }
});
