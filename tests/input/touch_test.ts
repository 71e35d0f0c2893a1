import assert from "node:assert/strict";
import { TouchInput } from "../../src/input/touch.ts";

function screen(orbiting) {
  const actions = [];
  const target = {
    act: (one) => actions.push(one),
    size: () => [400, 200],
    orbiting: () => orbiting,
  };
  return [new TouchInput(target), (kind) => actions.filter((one) => one.kind === kind)];
}

Deno.test("a finger drags the scenery with it, and a drag is no tap", () => {
  for (const [orbiting, way] of [[true, 1], [false, -1]]) {
    const [touch, all] = screen(orbiting);
    touch.down(1, [100, 100]);
    touch.move(1, [103, 100]);
    touch.move(1, [150, 80]);
    touch.up(1, 0);
    assert.deepEqual(all("look"), [{ kind: "look", dx: 0.25 * way, dy: -0.1 * way }]);
    assert.deepEqual(all("point"), [{ kind: "point", at: null }]);
  }
});

Deno.test("a tap points, and only a quick second tap near it goes there", () => {
  const [touch, all] = screen(true);
  for (const [x, time] of [[100, 0], [100, 900], [300, 1000], [305, 1200]]) {
    touch.down(1, [x, 50]);
    touch.up(1, time);
  }
  assert.deepEqual(all("point")[0].at, [0.25, 0.25]);
  assert.deepEqual(all("command"), [{ kind: "command", command: "go", at: [0.75, 0.25] }]);
});

Deno.test("two fingers zoom by their spread and pan by their middle, and never turn", () => {
  const [touch, all] = screen(true);
  touch.down(1, [100, 100]);
  touch.down(2, [200, 100]);
  touch.move(2, [300, 100]);
  // Twice as far apart is three notches of 1.25.
  assert.deepEqual(all("command").map(({ command }) => command), ["faster", "faster", "faster"]);
  assert.deepEqual(all("pan"), [{ kind: "pan", from: [0.375, 0.5], to: [0.5, 0.5] }]);
  touch.move(2, [240, 100]);
  assert.equal(all("command").at(-1).command, "slower");
  touch.up(2, 0);
  touch.up(1, 10);
  assert.deepEqual([...all("look"), ...all("point")], []);
});
