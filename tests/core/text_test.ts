import assert from "node:assert/strict";
import { eastAsianWidth } from "npm:get-east-asian-width@1.7.0";
import { asAscii, widthOf, wrapText } from "../../src/core/text.ts";

Deno.test("a character takes as many cells as Unicode's table of widths says", () => {
  const wrong = [];
  for (let code = 0x20; code < 0x32000; code++) {
    const character = String.fromCodePoint(code);
    if (/[\p{C}\p{Mn}\p{Me}]/u.test(character)) continue;
    if (widthOf(character) !== eastAsianWidth(code)) wrong.push(code.toString(16));
  }
  assert.deepEqual(wrong, []);
});

Deno.test("text is wrapped by cells, between words where it can be", () => {
  assert.deepEqual(wrapText("one two\n three", 7), ["one two", "three"]);
  assert.deepEqual(wrapText("富士山.tif", 4), ["富士", "山.t", "if"]);
  assert.deepEqual(wrapText("富士", 0), ["富", "士"]);
  assert.deepEqual(wrapText("", 9), [""]);
});

Deno.test("ASCII keeps what it can of a status line", () => {
  assert.equal(asAscii("Zürich · 45°30′N · 서울"), "Zurich | 45d30'N | ??");
});
