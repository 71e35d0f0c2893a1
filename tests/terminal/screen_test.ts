import assert from "node:assert/strict";
import { helpLines } from "../../src/input/keymap.ts";
import { Screen } from "../../src/terminal/screen.ts";
import { fitted, printable } from "../../src/core/text.ts";
import { scenery } from "./pictures.ts";
import { Replay } from "./replay.ts";

const EXACT = { tolerance: 0, spareBytes: Infinity };

function open(columns, rows, changes = {}) {
  const layout = { columns, rows, cellWidth: 8, cellHeight: 16, mode: "half", colors: "truecolor" };
  const screen = new Screen({ ...layout, ...changes }, ""), replay = new Replay(columns, rows);
  const show = async (frame, status, help = null, allowance = EXACT) => {
    const image = scenery(screen.frameSize(1), frame);
    const bytes = screen.paint(image, { status: () => status, help }, allowance);
    await replay.write(bytes);
    return { image, bytes };
  };
  return { screen, replay, show };
}

Deno.test("the picture fills all but the status line, and at rest nothing is sent", async () => {
  const { replay, show } = open(80, 24);
  const { image } = await show(0, "a long first status");
  await show(0, "short");
  assert.deepEqual(replay.picture(1, 2, 23).data, image.data);
  assert.equal(replay.line(23).trimEnd(), "short");
  assert.equal((await show(0, "short")).bytes.length, 0);
});

Deno.test("the help stays whole over a moving picture, and leaves nothing behind", async () => {
  const { replay, show } = open(80, 24);
  const help = helpLines("arrows");
  for (let frame = 0; frame < 3; frame++) {
    await show(frame, "", frame > 0 ? help : null);
  }
  const text = Array.from({ length: 24 }, (_, row) => replay.line(row)).join("\n");
  for (const line of help) assert.ok(text.includes(line), line);
  const { image } = await show(2, "");
  assert.deepEqual(replay.picture(1, 2, 23).data, image.data);
});

Deno.test("a card stays whole and stays text, costs nothing at rest, and leaves nothing behind", async () => {
  const { screen, replay, show } = open(80, 24);
  const dialog = {
    kind: "place",
    text: "a\x1b[2J",
    matches: ["富士山\x07"],
    selected: 0,
    hint: "",
  };
  const paint = (frame) =>
    screen.paint(scenery(screen.frameSize(1), frame), { status: () => "", dialog }, EXACT);
  for (const frame of [0, 1]) await replay.write(paint(frame));
  assert.match(replay.line(21), /^ 富 ?士 ?山 ?\\x07 /);
  assert.match(replay.line(22), /^ Go to: a\\x1b\[2J_ /);
  assert.equal(paint(1).length, 0);
  const { image } = await show(1, "");
  assert.deepEqual(replay.picture(1, 2, 23).data, image.data);
});

Deno.test("where text is not UTF-8, picture, help and status are all ASCII", async () => {
  for (const colors of ["256", "truecolor"]) {
    const { replay, show } = open(80, 24, { mode: "ascii", colors });
    assert.ok((await show(0, "Холм · 45°", helpLines("arrows"))).bytes.every((byte) => byte < 128));
    const { image: { data } } = await show(1, "");
    const { active } = replay.terminal.buffer;
    for (let cell = 0; cell < 80 * 23; cell++) {
      const shown = active.getLine(Math.floor(cell / 80)).getCell(cell % 80);
      assert.equal(shown.getChars(), " ");
      const [red, green, blue] = data.subarray(cell * 4);
      if (colors === "truecolor") assert.equal(shown.getBgColor(), red << 16 | green << 8 | blue);
    }
  }
});

Deno.test("tiny screens never scroll", async () => {
  for (const [columns, rows] of [[1, 1], [1, 2], [2, 1], [5, 3], [30, 8]]) {
    const { screen, replay, show } = open(columns, rows);
    await show(0, "日本語 status", helpLines("wasd"));
    const { image } = await show(1, "status");
    assert.equal(replay.terminal.buffer.active.baseY, 0);
    assert.deepEqual(replay.picture(1, 2, screen.pictureRows).data, image.data);
  }
});

Deno.test("refining a picture at rest keeps to the spare bytes, and still ends exact", async () => {
  const { screen, replay, show } = open(80, 24);
  const allowance = { tolerance: 20, spareBytes: 2000 };
  const { image } = await show(0, "", null, allowance);
  for (let frames = 0; !screen.settled; frames++) {
    assert.ok((await show(0, "", null, allowance)).bytes.length < 3000);
    assert.ok(frames < 200);
  }
  assert.deepEqual(replay.picture(1, 2, 23).data, image.data);
});

Deno.test("a file's name in the status line stays text", async () => {
  const { replay, show } = open(40, 4);
  await show(0, "a\x1b[2J\nb\x9b\u202e");
  assert.equal(replay.line(3).trimEnd(), "a\\x1b[2J\\x0ab\\x9b\\u202e");
  assert.equal(printable("Эльбрус 1.png"), "Эльбрус 1.png");
});

Deno.test("text is fitted by the cells that it takes", () => {
  assert.equal(fitted("日本語", 5), "日本 ");
  assert.equal(fitted("e\u0301x", 3), "e\u0301x ");
});
