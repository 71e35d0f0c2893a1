import assert from "node:assert/strict";

/** The niceness of a program at its start, of a thread that gave way, and of its parent after. */
async function nicenessWith(...permissions) {
  const niceness = `process.getBuiltinModule("node:os").getPriority()`;
  const thread = `
    import { giveWay } from "${import.meta.resolve("../../src/platform/priority.ts")}";
    giveWay();
    postMessage(${niceness});`;
  const script = `
    const before = ${niceness}, url = URL.createObjectURL(new Blob([${JSON.stringify(thread)}]));
    new Worker(url, { type: "module" }).onmessage = ({ data }) => {
      console.log(JSON.stringify({ before, thread: data, parent: ${niceness} }));
      Deno.exit();
    };`;
  const args = ["run", "-R", `--allow-sys=${["getPriority", ...permissions]}`, "-"];
  const child = new Deno.Command(Deno.execPath(), { args, stdin: "piped", stdout: "piped" })
    .spawn();
  await new Blob([script]).stream().pipeTo(child.stdin);
  return JSON.parse(new TextDecoder().decode((await child.output()).stdout));
}

const ON_LINUX = { ignore: Deno.build.os !== "linux" };

Deno.test("a thread gives way alone", ON_LINUX, async () => {
  const { before, thread, parent } = await nicenessWith("setPriority");
  assert.ok(thread >= 10, `the thread's niceness is ${thread}`);
  assert.equal(parent, before);
});

Deno.test("without the permission a thread goes on as it was", ON_LINUX, async () => {
  const { before, thread } = await nicenessWith();
  assert.equal(thread, before);
});
