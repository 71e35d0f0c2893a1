import assert from "node:assert/strict";
import { loadSceneImages } from "../../src/library/assets.ts";
import { fetchSceneImages } from "../../src/web/assets.ts";

Deno.test("a page gets the same built-in pictures as the program", async () => {
  const [fetched, loaded] = await Promise.all([fetchSceneImages(), loadSceneImages()]);
  assert.deepEqual(Object.keys(fetched).sort(), Object.keys(loaded).sort());
  for (const [name, { width, data }] of Object.entries(loaded)) {
    assert.equal(fetched[name].width, width, name);
    assert.ok(fetched[name].data.every((byte, at) => byte === data[at]), name);
  }
});
