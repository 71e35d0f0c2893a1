import assert from "node:assert/strict";
import { Tokenizer } from "../../../src/input/tokens.ts";
import { Capabilities } from "../../../src/terminal/device/probe.ts";

const BLOCKS = ["half", "quadrant", "sextant"];
const blocksWith = (graphics) => BLOCKS.toSpliced(1, 0, graphics);

function probed(env, answers = "") {
  const capabilities = new Capabilities((name) => env[name]);
  new Tokenizer((token) => capabilities.learn(token)).feed(new TextEncoder().encode(answers), 0);
  return capabilities;
}

Deno.test("a silent terminal gets blocks, in 256 colours unless its environment says more", () => {
  const silent = probed({ TERM: "xterm-256color" });
  assert.deepEqual([silent.colors, silent.modes], ["256", BLOCKS]);
  assert.deepEqual(silent.cell(80, 24), { cellWidth: 8, cellHeight: 16 });
  for (const env of [{ COLORTERM: "truecolor" }, { TERM: "xterm-kitty" }, { TMUX: "/s,1,0" }]) {
    assert.equal(probed(env).colors, "truecolor");
  }
});

Deno.test("truecolor is recognised by reading a colour back, as it must be over SSH", () => {
  for (const colour of ["0;48:2::1:2:3", "48:2:1:2:3", "0;48;2;1;2;3"]) {
    assert.equal(probed({}, `\x1bP1$r${colour}m\x1b\\`).colors, "truecolor");
  }
  assert.equal(probed({}, "\x1b[?2026;2$y").colors, "truecolor");
  assert.equal(probed({}, "\x1bP1$r0;48;5;16m\x1b\\\x1b[?2026;0$y").colors, "256");
});

Deno.test("a terminal that can't be asked about colours is known by its model", () => {
  const models = {
    ">1;115;0": "truecolor",
    ">0;1700;1": "truecolor",
    ">1;10;0": "truecolor",
    ">84;0;0": "truecolor",
    ">1;95;0": "256",
    ">83;40900;0": "256",
  };
  for (const [model, colors] of Object.entries(models)) {
    const terminal = probed({}, `\x1b[?63;4c\x1b[${model}c`);
    assert.deepEqual([terminal.colors, terminal.modes], [colors, blocksWith("sixel")], model);
  }
});

Deno.test("GNU screen gets 256 colours, whatever it has inherited", () => {
  const around = { COLORTERM: "truecolor", WT_SESSION: "1" };
  for (const env of [{ STY: "1.pts", TMUX: "/s,1,0" }, { TERM: "screen.xterm-kitty" }]) {
    assert.equal(probed({ ...around, ...env }).colors, "256");
  }
  assert.equal(probed({ TERM: "screen", TMUX: "/s,1,0" }).colors, "truecolor");
});

Deno.test("Terminal.app is asked nothing that it would print", () => {
  assert.doesNotMatch(probed({ TERM_PROGRAM: "Apple_Terminal" }).queries, /\$[pq]|_G/);
});

Deno.test("only a locale that is set, and is not UTF-8, rules out block characters", () => {
  const first = (env) => probed(env).modes[0];
  for (
    const env of [{ LANG: "C" }, { LC_ALL: "POSIX", LANG: "C.UTF-8" }, { LANG: "ru_RU.KOI8-R" }]
  ) {
    assert.equal(first(env), "ascii");
  }
  for (
    const env of [{}, { LANG: "en_IN" }, { LC_ALL: "", LC_CTYPE: "UTF-8", LANG: "C" }, {
      LANG: "C.utf8",
    }]
  ) {
    assert.equal(first(env), "half");
  }
});

Deno.test("graphics are offered only where the terminal confirms them", () => {
  assert.deepEqual(probed({}, "\x1b_Gi=31;OK\x1b\\\x1b[?62;c").modes, blocksWith("kitty"));
  assert.deepEqual(probed({}, "\x1b[?63;1;2;4;6c").modes, blocksWith("sixel"));
  assert.deepEqual(probed({}, "\x1b_Gi=31;ENOTSUPPORTED\x1b\\\x1b[?4;64;42c").modes, BLOCKS);
});

Deno.test("tmux is neither asked nor believed about graphics", () => {
  const tmux = probed({ TERM: "tmux-256color" }, "\x1b[?1;2;4c");
  assert.deepEqual(tmux.modes, BLOCKS);
  assert.ok(!tmux.queries.includes("_G"));
});

Deno.test("a cell's size comes from whichever answer there is, unless it is absurd", () => {
  for (const answer of ["\x1b[6;13;6t", "\x1b[4;312;480t", "\x1b[?2;0;480;312S"]) {
    assert.deepEqual(probed({}, answer).cell(80, 24), { cellWidth: 6, cellHeight: 13 });
  }
  assert.deepEqual(probed({}, "\x1b[?2;0;1000;700S").cell(200, 50), {
    cellWidth: 7,
    cellHeight: 14,
  });
  for (const answer of ["\x1b[6;0;0t", "\x1b[6;99999;99999t"]) {
    assert.deepEqual(probed({}, answer).cell(80, 24), { cellWidth: 8, cellHeight: 16 });
  }
});
