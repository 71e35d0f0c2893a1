import assert from "node:assert/strict";
import { withoutFlags } from "../../src/explore/notices.ts";

Deno.test("a notice for a reader with no command line keeps its facts, and loses its flags", () => {
  const cases = {
    "Relief is low: shown 2.5 times as high; --exaggerate 1 is true scale.":
      "Relief is low: shown 2.5 times as high.",
    "Sun at 47.3°N; --timezone overrides. It is noon; --time HH:MM sets the hour.":
      "Sun at 47.3°N. It is noon.",
    "© Someone -- all of it": "© Someone -- all of it",
    "--max-size thins the drape too.": "",
  };
  for (const [text, kept] of Object.entries(cases)) assert.equal(withoutFlags(text), kept);
});
