import assert from "node:assert/strict";
import { bindingOf, firstHint, helpLines } from "../../src/input/keymap.ts";
import { KEY_SCHEMES } from "../../src/options/session.ts";

function meanings(scheme, keys) {
  return keys.split(" ").map((key) => {
    const binding = bindingOf(scheme, key);
    return binding?.move ?? binding?.command ?? "-";
  }).join(" ");
}

Deno.test("the arrows scheme walks with arrows and turns with letters", () => {
  assert.equal(
    meanings("arrows", "up down left right a d q e w s 1"),
    "forward back left right turnLeft turnRight lookUp lookDown wireframe snow -",
  );
});

Deno.test("the wasd scheme looks with arrows and has the displaced toggles on digits", () => {
  assert.equal(
    meanings("wasd", "w s a d left right up down 1 2"),
    "forward back left right turnLeft turnRight lookUp lookDown wireframe snow",
  );
});

Deno.test("both schemes share the other commands", () => {
  for (const scheme of KEY_SCHEMES) {
    assert.equal(
      meanings(scheme, "space escape h ? p r t m v n g + = - [ ] , . c 9 0"),
      "autoWalk dismiss help help picture reflection snowTexture music view minimap display " +
        "faster faster slower waterDown waterUp timeDown timeUp palette exaggerateDown exaggerateUp",
    );
  }
});

Deno.test("a key means the same in either case and on a Cyrillic layout", () => {
  const latin = "q w e r t p [ ] a s d g h v n m , .";
  const cyrillic = "й ц у к е з х ъ ф ы в п р м т ь б ю";
  for (const scheme of KEY_SCHEMES) {
    for (const keys of [latin.toUpperCase(), cyrillic, cyrillic.toUpperCase()]) {
      assert.equal(meanings(scheme, keys), meanings(scheme, latin));
    }
  }
});

Deno.test("other keys do nothing", () => {
  for (const key of ["", "z", "constructor", "__proto__", "я"]) {
    assert.equal(bindingOf("arrows", key), null);
  }
});

Deno.test("help and hint fit 80×24", () => {
  assert.equal(firstHint("arrows"), "arrows move · A/D turn · Tab settings · ? help · Esc quit");
  for (const scheme of KEY_SCHEMES) {
    assert.ok(helpLines(scheme).length <= 21);
    assert.ok([...helpLines(scheme), firstHint(scheme)].every((line) => line.length <= 76));
  }
});
