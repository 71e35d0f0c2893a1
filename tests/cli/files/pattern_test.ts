import assert from "node:assert/strict";
import { join } from "node:path";
import { NamePattern } from "../../../src/cli/files/pattern.ts";
import { withFolder } from "../../support/folder.ts";

Deno.test("a place for the frame's number is filled in", () => {
  const names = {
    "%d": "37",
    "f%d.png": "f37.png",
    "%4d_a.png": "0037_a.png",
    "%10d.png": "0000000037.png",
    "%01d.png": "37.png",
    "%04dleft.png": "0037left.png",
    "%03d/%d.png": "037/37.png",
    "5%%/%04d-%d.png": "5%/0037-37.png",
    "%%%d.png": "%37.png",
    "my%20data/%04d.png": "my%20data/0037.png",
    "100%done/%d.png": "100%done/37.png",
  };
  for (const [text, name] of Object.entries(names)) {
    const pattern = new NamePattern(text);
    assert.deepEqual([pattern.numbered, pattern.nameOf(37)], [true, name], text);
  }
});

Deno.test("other per cent signs are part of the name, and %% is always one", () => {
  const escaped = [..." \"#$&'()+,;=@[]{}"].map((sign) => `a%${sign.charCodeAt(0).toString(16)}`);
  const names = [
    ...escaped.map((start) => `${start}data.png`),
    "my%20d.png",
    "a%28d%29.png",
    "100%done.png",
    "50%détail.png",
    "%d0%b3%d0%be%d1%80%d1%8b.png",
    "50%.png",
    "%s.png",
  ];
  for (const name of names) {
    const pattern = new NamePattern(name);
    assert.deepEqual([pattern.numbered, pattern.nameOf(37)], [false, name]);
  }
  for (const name of [...names, "%d.png", "%04d.png", "%%.png"]) {
    const pattern = new NamePattern(name.replaceAll("%", "%%"));
    assert.deepEqual([pattern.numbered, pattern.nameOf(37)], [false, name]);
  }
});

Deno.test("every frame that is on disk is found, however long the range", () =>
  withFolder((folder) => {
    const texts = ["%d.png", "t_%03d.png", "9%%1%02d1.png", "x%d/a.png", "a/%d-%d.png", "é😀%d"];
    for (const text of texts) {
      const pattern = new NamePattern(join(folder, text));
      const [before, ...within] = [2, 7, 10, 123456].map((frame) => pattern.nameOf(frame));
      for (const name of [before, ...within]) Deno.mkdirSync(name, { recursive: true });
      const found = pattern.namesAtRisk([3, 1e9]);
      assert.deepEqual(within.filter((name) => !found.includes(name)), [], text);
      assert.ok(!found.includes(before) && found.length < 30, text);
      assert.ok(!pattern.namesAtRisk([3, 9]).includes(within[1]), text);
    }
  }));
