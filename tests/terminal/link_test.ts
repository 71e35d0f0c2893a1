// The whole program against terminals that are slow, silent or stuck.
import assert from "node:assert/strict";
import { lacksProgram } from "../support/needs.ts";
import { Link, PROGRAM } from "./link.ts";
import { sleep } from "./until.ts";

const ignore = Deno.build.os !== "linux" || lacksProgram("script");

function test(name, flags, options, use) {
  Deno.test({ name, ignore }, async () => {
    const link = new Link([...PROGRAM, "--quality", "plain", ...flags], options);
    link.answers = options.answers ?? true;
    try {
      await link.until(() => link.frames > 0);
      await use(link);
    } finally {
      await link.close();
    }
  });
}

async function quits(link) {
  await link.type("\x1b");
  assert.equal(await link.exit(), 0);
}

/** Waits until nothing has arrived for a second. */
function silence(link) {
  return link.until(async () => {
    const before = link.bytes;
    await sleep(1000);
    return link.bytes === before;
  });
}

test(
  "a terminal that never answers gets frames, and quits",
  [],
  { answers: false },
  async (link) => {
    await link.type(" ");
    await link.until(() => link.frames > 20);
    await quits(link);
  },
);

test("a terminal that stops answering gets frames again, and quits", [], {}, async (link) => {
  link.answers = false;
  await link.type(" ");
  const before = link.frames;
  await link.until(() => link.frames > before + 10);
  await quits(link);
});

const FLOOD = { columns: 200, rows: 50, answers: false };

test(
  "a terminal that stops reading can't hold off SIGTERM",
  ["--tolerance", "0"],
  FLOOD,
  async (link) => {
    await link.type(" ");
    await link.until(() => link.frames > 3);
    link.reads = false;
    await sleep(1500);
    link.signal("SIGTERM");
    assert.equal(await link.exit(), 143);
  },
);

test("a slow link carries no backlog", [], { megabits: 0.5, roundTrip: 60 }, async (link) => {
  await link.type(" ");
  await link.until(() => link.frames > 25);
  const before = link.frames;
  await link.type("\x03");
  await link.until(() => link.restored);
  assert.ok(link.frames - before < 12, `${link.frames - before} frames were on their way`);
  assert.equal(await link.exit(), 0);
});

test(
  "a still scene at rest sends nothing, and Ctrl-L redraws it",
  ["--still"],
  {},
  async (link) => {
    await silence(link);
    const { data } = link.screen.picture(1, 2, 23);
    await link.screen.write("\x1b[H\x1b[mspoilt");
    await link.type("\x0c");
    await link.until(() => !link.text.includes("spoilt"));
    await silence(link);
    assert.deepEqual(link.screen.picture(1, 2, 23).data, data);
  },
);

test(
  "graphics that aren't confirmed give way to blocks",
  ["--display", "kitty"],
  {},
  async (link) => {
    assert.match(link.text, /[▀▄]/);
    await quits(link);
    await link.until(() => link.restored && link.text.includes("doesn't confirm kitty graphics"));
  },
);

test("Ctrl-Z with no shell to return to carries on", [], {}, async (link) => {
  await link.type("\x1a");
  const before = link.frames;
  await link.until(() => link.frames > before + 10);
  await quits(link);
});

test("a terminal of one cell gets a picture", [], { columns: 1, rows: 1 }, quits);
