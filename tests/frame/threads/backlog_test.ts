import assert from "node:assert/strict";
import { Backlog } from "../../../src/frame/threads/backlog.ts";

const WORLD = { kind: "world", world: "a" }, BAKED = { kind: "baked" };
const baking = (lighting) => ({ kind: "baking", lighting });
const built = (id, look = "") => ({ kind: "built", chunk: { id, look } });
const output = (slot, size) => ({ kind: "output", slot, output: size });

function kept(notices) {
  const backlog = new Backlog();
  for (const notice of notices) backlog.add(notice);
  return [...backlog.notices];
}

Deno.test("a late thread is told only of the chunks and outputs that are in use", () => {
  const flight = Array.from({ length: 5000 }, (_, id) => [built(id + 1), { kind: "dropped", id }]);
  assert.deepEqual(
    kept([WORLD, output(0, 1), output(1, 1), ...flight.flat(), built(5000, "dusk"), output(0, 2)]),
    [WORLD, output(1, 1), built(5000, "dusk"), output(0, 2)],
  );
});

Deno.test("it is told of the lighting that frames use, and then of the bake under way", () => {
  const notices = [WORLD, baking(1), BAKED, baking(2), BAKED, baking(3), baking(4)];
  assert.deepEqual(kept(notices), [WORLD, baking(2), BAKED, baking(4)]);
  const next = { kind: "world", world: "b" };
  assert.deepEqual(kept([output(0, 1), ...notices, built(1), next]), [output(0, 1), next]);
});
