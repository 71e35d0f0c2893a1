import assert from "node:assert/strict";
import { parseArguments } from "../../src/cli/arguments.ts";
import { loadScene } from "../../src/cli/scene.ts";

async function treeNotes(...args) {
  const { notes, close } = await loadScene(parseArguments(args));
  close?.();
  return notes.filter((note) => note.startsWith("Trees")).join();
}

Deno.test("trees that were asked for and aren't drawn get a note of the cause", async () => {
  assert.match(await treeNotes("--trees", "--palette", "elevation"), /not drawn with --palette\.$/);
  assert.match(await treeNotes("--trees", "--viewshed", "cell:500,500"), /with --viewshed\.$/);
  assert.equal(await treeNotes("--trees"), "");
  assert.equal(await treeNotes("--palette", "elevation"), "");
});
