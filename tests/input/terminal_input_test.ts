import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { TerminalInput } from "../../src/input/terminal_input.ts";

const UP = "\x1b[A", DOWN = "\x1b[B", LEFT = "\x1b[D";
const KITTY = "\x1b[?15u";

/** Plays `[time, text or bytes]` pairs and then silence; returns what happened, and when. */
function play(events, scheme = "arrows", focus = "picture") {
  const log = [];
  let now = 0;
  const note = (what) => log.push({ at: now, what });
  const input = new TerminalInput(scheme, {
    action: (a) =>
      note(
        a.kind === "hold"
          ? (a.down ? "+" : "-") + a.move
          : a.kind === "look"
          ? `look ${a.dx} ${a.dy}`
          : [a.command ?? a.kind, a.key, a.text, a.at, a.from, a.to].filter(Boolean).join(" "),
      ),
    suspend: () => note("suspend"),
    redraw: () => note("redraw"),
    reply: (token) => token.final !== "u" && note(`reply ${token.body}`),
    cellShare: () => [0.25, 0.5],
    pointOf: (column, row) => row > 23 ? null : [column, row],
    focus: () => focus,
  });
  const waitUntil = (time) => {
    while (input.deadline < time) input.expire(now = input.deadline);
  };
  for (const [time, data] of events) {
    waitUntil(time);
    input.feed(typeof data === "string" ? new TextEncoder().encode(data) : data, now = time);
  }
  waitUntil(Infinity);
  return log;
}

const typed = (text, scheme, focus) => play([[0, text]], scheme, focus).map(({ what }) => what);
const when = (log, what) => log.filter((entry) => entry.what === what).map(({ at }) => at);

/** What a legacy terminal sends for a key held from `from` to `to`. */
function held(key, from, to, delay = 660, interval = 40) {
  const events = [[from, key]];
  for (let at = from + delay; at < to; at += interval) events.push([at, key]);
  return events;
}

Deno.test("a held arrow walks without a break through the first repeat delay", () => {
  for (const [delay, interval] of [[660, 40], [500, 30], [250, 33], [500, 83]]) {
    const log = play(held(UP, 0, 3000, delay, interval));
    assert.deepEqual(log.map(({ what }) => what), ["+forward", "-forward"]);
    assert.ok(log[1].at >= 3000 && log[1].at <= 3200, `released at ${log[1].at}`);
  }
});

Deno.test("a repeat delay of a second breaks the walk only once", () => {
  const log = play([...held(UP, 0, 2000, 1000), ...held(UP, 5000, 7000, 1000)]);
  assert.deepEqual(when(log, "+forward"), [0, 1000, 5000]);
});

Deno.test("turning doesn't stop the walk, which ends soon after the turn", () => {
  const log = play([...held(UP, 0, 1500), ...held("d", 1500, 4000)]);
  assert.deepEqual(when(log, "+forward"), [0]);
  const [stop] = when(log, "-forward");
  assert.ok(stop > 4000 && stop < 4800, `stopped at ${stop}`);
  assert.equal(when(log, "+turnRight").length, 2);
});

Deno.test("neither a toggle nor a sidestep stops the walk", () => {
  for (const other of [[[1500, "w"]], held(LEFT, 1500, 2200)]) {
    assert.ok(when(play([...held(UP, 0, 1500), ...other]), "-forward")[0] > 2200);
  }
});

Deno.test("a tapped sidestep doesn't last for as long as the walk after it", () => {
  assert.ok(when(play([[0, LEFT], ...held(UP, 100, 5000)]), "-left")[0] < 1000);
});

Deno.test("a tapped turn key turns for a tenth of a second", () => {
  assert.deepEqual(play([[0, "a"]]), [{ at: 0, what: "+turnLeft" }, {
    at: 100,
    what: "-turnLeft",
  }]);
});

Deno.test("the opposite arrow ends a walk at once", () => {
  assert.deepEqual(when(play([[0, UP], [200, DOWN]]), "-forward"), [200]);
});

Deno.test("an arrow just after Space is a new press, so that it ends the automatic walk", () => {
  assert.deepEqual(when(play([[0, UP], [100, " "], [200, UP]]), "+forward"), [0, 200]);
});

Deno.test("with the kitty protocol, keys are held until they are released", () => {
  const log = play([[0, KITTY + UP], [100, "\x1b[100u"], [700, "\x1b[100;1:2u"], [
    5000,
    "\x1b[100:68;2:3u",
  ], [9000, "\x1b[1;1:3A"]]);
  assert.deepEqual(log.map(({ at, what }) => `${at}${what}`), [
    "0+forward",
    "100+turnRight",
    "5000-turnRight",
    "9000-forward",
  ]);
});

Deno.test("kitty keys: layouts, Shift, locks, repeats and the keypad", () => {
  const cases = {
    "\x1b[1094::119u": ["wireframe"],
    "\x1b[122::119u": ["wireframe"],
    "\x1b[109::59u": ["music"],
    "\x1b[43::93u": ["faster"],
    "\x1b[47:63;2u": ["help"],
    "\x1b[119;65u\x1b[119;65:2u\x1b[119;65:3u": ["wireframe"],
    "\x1b[93u\x1b[93;1:2u": ["waterUp", "waterUp"],
    "\x1b[57413u": ["faster"],
    "\x1b[27u": ["dismiss"],
    "\x1b[99;133u": ["quit"],
    "\x1b[1089::99;5u": ["quit"],
    "\x1b[122;5u": ["suspend"],
    "\x1b[119;3u\x1b[57441;2u": [],
  };
  for (const [text, expected] of Object.entries(cases)) {
    assert.deepEqual(typed(KITTY + text), expected, JSON.stringify(text));
  }
});

Deno.test("a terminal with only part of the kitty protocol still gets its releases inferred", () => {
  assert.deepEqual(typed("\x1b[?1u" + UP), ["+forward", "-forward"]);
});

Deno.test("Esc counts only after silence, or before another sequence", () => {
  assert.deepEqual(play([[0, "\x1b"]]), [{ at: 50, what: "dismiss" }]);
  assert.deepEqual(when(play([[0, "\x1b"], [40, "[A"]]), "+forward"), [40]);
  assert.deepEqual(typed("\x1b\x1b[0n"), ["dismiss", "reply 0"]);
  assert.deepEqual(typed("\x1bw"), []);
});

Deno.test("legacy keys: control keys, Cyrillic, application arrows and function keys", () => {
  assert.deepEqual(typed("\x03\x1a\x0c\x17"), ["quit", "suspend", "redraw"]);
  assert.deepEqual(typed("цК"), ["wireframe", "reflection"]);
  assert.deepEqual(typed("\x1bOA", "wasd"), ["+lookUp", "-lookUp"]);
  assert.ok(typed("\x1bOP\x1b[15~\x1b[[A\x1b[F").every((what) => what.startsWith("reply")));
});

Deno.test("dragging looks, and the wheel changes speed", () => {
  const drag = "\x1b[<0;10;10M\x1b[<32;14;9M\x1b[<0;14;9m\x1b[<35;20;20M";
  assert.deepEqual(typed(drag), ["look 1 -0.5", "point 20,20"]);
  assert.deepEqual(typed("\x1b[<0;1;1M\x1b[<0;50;50M"), [], "a lost release makes no jump");
  assert.deepEqual(typed("\x1b[<64;1;1M\x1b[<65;1;1M\x1b[<66;1;1M"), ["faster 1,1", "slower 1,1"]);
  assert.deepEqual(typed("\x1b[M pp\x1b[M@tp"), ["look 1 0"], "the older reports aren't keys");
});

Deno.test("the mouse points, pans with another button or a modifier, and goes on a double click", () => {
  assert.deepEqual(typed("\x1b[<35;5;6M\x1b[<35;5;24M"), ["point 5,6", "point"]);
  for (const button of [1, 2, 16]) {
    assert.deepEqual(typed(`\x1b[<${button};5;6M\x1b[<${button + 32};7;9M`), ["pan 5,6 7,9"]);
  }
  const click = (column) => `\x1b[<0;${column};6M\x1b[<0;${column};6m`;
  const after = (ms, column) => play([[0, click(5)], [ms, click(column)]]).map(({ what }) => what);
  assert.deepEqual(after(200, 5), ["point 5,6", "go 5,6"]);
  assert.deepEqual(after(900, 5), ["point 5,6", "point 5,6"]);
  assert.deepEqual(after(200, 9), ["point 5,6", "point 9,6"]);
});

Deno.test("Tab, Enter and Home are known in every encoding", () => {
  assert.deepEqual(
    typed("\t\r\x1b[H\x1bOH\x1b[1~\x1b[7~").join(),
    "settings,go,home,home,home,home",
  );
  assert.deepEqual(typed(KITTY + "\x1b[9u\x1b[13u\x1b[13;1:3u\x1b[55:47;2u"), [
    "settings",
    "go",
    "find",
  ]);
});

Deno.test("an Enter that was typed while the map loaded goes nowhere", () => {
  assert.deepEqual(typed("\n\n"), []);
  assert.deepEqual(typed("\n", "arrows", "text"), ["edit enter"]);
});

Deno.test("a list takes the arrows and Enter, and a line of text takes letters and pastes too", () => {
  assert.deepEqual(
    typed(`${UP}${LEFT}\rc\t`, "arrows", "list").join(),
    "edit up,edit left,edit enter,palette,settings",
  );
  const text = (bytes) => typed(bytes, "arrows", "text").join().replaceAll(",type ", "");
  assert.equal(text("\x15Pé 4°\x7f\x03"), "edit clearPé 4°,edit backspace,quit");
  assert.equal(text("\x1b[200~42,\t1\r\x1b[201~\r"), "type 42, 1 ,edit enter");
  // Shift, a capital, its release, the keypad's 7, and Esc.
  const kitty = "\x1b[57441;2u\x1b[112:80;2u\x1b[112:80;2:3u\x1b[57406u\x1b[27u";
  assert.equal(text(KITTY + kitty), "type P7,dismiss");
});

Deno.test("losing focus lets go, and pasted text is no keys", () => {
  assert.deepEqual(typed(UP + "\x1b[O"), ["+forward", "-forward", "blur"]);
  assert.deepEqual(typed("\x1b[200~ppp\x1b[201~r"), ["reflection"]);
});

Deno.test("an unfinished sequence swallows neither Ctrl-C nor later keys", () => {
  assert.deepEqual(typed("\x1bP\x03"), ["quit"]);
  assert.deepEqual(when(play([[0, "\x1b_"], [2000, "r"]]), "reflection"), [2000]);
});

Deno.test("where the reads end makes no difference", () => {
  const text = `ц${UP}\x1bP1$r0;48:2::1:2:3m\x1b\\\x1b_Gi=31;OK\x1b\\\x1b[<64;3;4M\x1b[?62;4cv`;
  const bytes = new TextEncoder().encode(text);
  assert.equal(typed(text).length, 8);
  for (let cut = 1; cut < bytes.length; cut++) {
    const log = play([[0, bytes.subarray(0, cut)], [0, bytes.subarray(cut)]]);
    assert.deepEqual(log.map(({ what }) => what), typed(text));
  }
});

Deno.test("after any noise, Ctrl-C quits", () => {
  const piece = fc.constantFrom(..."\x1b[;:<?uAMOP\\19ц", "\x1b[", "99999999999", "\x1b[200~");
  const noise = fc.oneof(
    fc.uint8Array(),
    fc.array(piece, { size: "medium" }).map((p) => p.join("")),
  );
  fc.assert(
    fc.property(noise, (data) => when(play([[0, data], [1, "\x03"]]), "quit").includes(1)),
    { seed: 1, numRuns: 2000 },
  );
});
