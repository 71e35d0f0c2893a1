import assert from "node:assert/strict";
import { DomInput } from "../../src/input/dom.ts";

function actionsOf(work) {
  const actions = [];
  work(
    new DomInput("arrows", ({ kind, move, down, command }) => {
      actions.push(kind === "hold" ? `${down ? "+" : "-"}${move}` : command ?? kind);
    }),
  );
  return actions;
}

Deno.test("a key is held once, and released whatever it types by then", () => {
  assert.deepEqual(
    actionsOf((input) => {
      input.keyDown({ key: "a", code: "KeyA" });
      input.keyDown({ key: "a", code: "KeyA", repeat: true });
      input.keyUp({ key: "A", code: "KeyA" });
      input.keyDown({ key: "ArrowUp", code: "ArrowUp" });
      input.blur();
      input.keyUp({ key: "ArrowUp", code: "ArrowUp" });
    }),
    ["+turnLeft", "-turnLeft", "+forward", "blur"],
  );
});

Deno.test("toggles don't repeat, but the water level does", () => {
  assert.deepEqual(
    actionsOf((input) => {
      input.keyDown({ key: "w", code: "KeyW", repeat: true });
      input.keyDown({ key: "]", code: "BracketRight", repeat: true });
    }),
    ["waterUp"],
  );
});

Deno.test("other layouts work, and the browser keeps its shortcuts", () => {
  assert.deepEqual(
    actionsOf((input) => {
      input.keyDown({ key: "ц", code: "KeyW" });
      input.keyDown({ key: "ρ", code: "KeyR" });
      input.keyDown({ key: "[", code: "Digit8", ctrlKey: true, altKey: true });
      assert.equal(input.keyDown({ key: "r", code: "KeyR", ctrlKey: true }), false);
      assert.equal(input.keyDown({ key: "ArrowLeft", code: "ArrowLeft", altKey: true }), false);
      input.keyDown({ key: "с", code: "KeyC", ctrlKey: true });
    }),
    ["wireframe", "reflection", "waterDown", "quit"],
  );
});

Deno.test("a wheel's click is one notch, and a touchpad's add up", () => {
  assert.deepEqual(
    actionsOf((input) => {
      input.wheel(-120, 0);
      for (let event = 0; event < 6; event++) input.wheel(10, 0);
    }),
    ["faster", "slower"],
  );
});
