import assert from "node:assert/strict";
import { ByteWriter } from "../../../src/terminal/encode/bytes.ts";
import {
  putParameter,
  putPlace,
  putSkip,
  putWord,
  wordOf,
} from "../../../src/terminal/encode/sequences.ts";

function written(put) {
  const out = new ByteWriter();
  out.length = put(out, 0);
  return new TextDecoder().decode(out.take());
}

Deno.test("sequences are written as their text would be, at every length", () => {
  for (const text of [" ", "é", "▀", "\u{1fb3b}"]) {
    assert.equal(written((out, at) => putWord(out, at, wordOf(text))), text);
  }
  for (let value = 0; value < 256; value++) {
    assert.equal(written((out, at) => putParameter(out, at, value)), `;${value}`);
  }
  assert.equal(written((out, at) => putSkip(out, at, 1)), "\x1b[C");
  assert.equal(written((out, at) => putPlace(out, at, 0, 0)), "\x1b[1H");
  for (const n of [2, 9, 10, 99, 100, 999, 1000, 2047]) {
    assert.equal(written((out, at) => putSkip(out, at, n)), `\x1b[${n}C`);
    assert.equal(written((out, at) => putPlace(out, at, n - 1, n)), `\x1b[${n};${n + 1}H`);
  }
});
