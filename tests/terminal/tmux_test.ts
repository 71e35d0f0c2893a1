// The whole program in a real terminal, driven as a user would.
import assert from "node:assert/strict";
import { join } from "node:path";
import { lacksProgram, LOOPBACK_ONLY, ROOT } from "../support/needs.ts";
import { withShell } from "./tmux.ts";
import { quoted, sleep } from "./until.ts";

const ignore = lacksProgram("tmux", "bash", "ps", "kill");
const CONFIG = `--config ${quoted(join(ROOT, "deno.json"))}`;
const RUN = `deno run ${LOOPBACK_ONLY.join(" ")} ${CONFIG} ${quoted(join(ROOT, "main.ts"))}`;
const TASK = `deno task ${CONFIG} start`;
const FAULTY = `deno run ${LOOPBACK_ONLY.join(" ")} ${CONFIG} ${
  quoted(join(ROOT, "tests/terminal/faulty_main.ts"))
}`;
const QUICK = "--quality plain --threads 2";

function test(name, columns, rows, use) {
  Deno.test({ name, ignore }, () => withShell(columns, rows, use));
}

async function start(pane, command) {
  await pane.enter(`clear; ${command}`);
  await pane.sees(/[▀▄][^]*Esc quit/);
}

/** On a map that loads in no time. */
async function startSmall(pane, command) {
  await Deno.writeTextFile(join(pane.folder, "hill.pgm"), "P2 3 3 9  0 1 0  2 9 3  0 4 0\n");
  await start(pane, `${command} hill.pgm ${QUICK}`);
}

async function readings(pane) {
  const found = await pane.sees(
    /(-?[\d.]+),(-?[\d.]+) · .*eye (-?[\d.]+)(?: m)? · (?:heading )?(\d+)°/,
  );
  const [col, row, alt, heading] = found.slice(1).map(Number);
  return { col, row, alt, heading };
}

async function picture(pane) {
  return (await pane.rows()).slice(0, -1).join("\n");
}

/** What `read` gives once it has stopped changing. */
function atRest(pane, read) {
  const seen = [];
  return pane.until(async () => {
    const value = await read(pane);
    seen.push(JSON.stringify(value));
    return seen.length >= 4 && new Set(seen.slice(-4)).size === 1 && value;
  }, 150);
}

/** Presses a key, and returns the readings once they have changed and come to rest. */
async function moved(pane, key) {
  const before = JSON.stringify(await readings(pane));
  await pane.keys(key);
  await pane.until(async () => JSON.stringify(await readings(pane)) !== before);
  return await atRest(pane, readings);
}

async function changesPicture(pane, act) {
  const before = await atRest(pane, picture);
  await act();
  await pane.until(async () => await picture(pane) !== before);
}

test(
  "at 200×50 the picture moves, coasts to a stop, and follows a resize",
  200,
  50,
  async (pane) => {
    await start(pane, `${RUN} ${QUICK} --still --camera 500,700,60,0,0 --view walk`);
    await pane.sees(/arrows move · A\/D turn · Tab settings · \? help · Esc quit/);
    assert.match(await picture(pane), /[34]8;2;\d+;\d+;\d+/);
    await pane.keys("Space", "Space");
    const first = await picture(pane);
    const ahead = await moved(pane, "Up");
    assert.ok(ahead.row < 700 && ahead.col === 500 && await picture(pane) !== first);
    assert.ok((await moved(pane, "Down")).row > ahead.row);
    const right = await moved(pane, "Right");
    assert.ok(right.col > 500 && (await moved(pane, "Left")).col < right.col);
    const turned = await moved(pane, "d");
    assert.ok(turned.heading > 0 && turned.heading < 90);
    assert.notEqual((await moved(pane, "ф")).heading, turned.heading);

    const before = await readings(pane);
    await pane.keys("Space");
    await sleep(1200);
    await pane.keys("Space");
    assert.ok((await atRest(pane, readings)).row < before.row);

    for (const [columns, rows] of [[90, 30], [1, 1], [120, 40]]) {
      await pane.tmux("resize-window", "-x", `${columns}`, "-y", `${rows}`);
      await pane.until(async () => {
        const lines = await pane.rows();
        if (lines.length !== rows || !/[34]8;2;/.test(lines[0])) return false;
        return rows === 1 || /\? help/.test(lines[rows - 1]) && /[34]8;2;/.test(lines[rows - 2]);
      });
    }
    await pane.keys("Escape");
    await pane.sees(/render .*--camera/);
    assert.equal(await pane.assertRestored(), 0);
  },
);

test("every key acts", 80, 24, async (pane) => {
  await start(
    pane,
    `${RUN} ${QUICK} --still --time 12:00 --size 64x36 --camera 500,700,60,0,0 --view walk`,
  );
  for (const key of ["q", "e", "W", "w", "r", "n", "n", "s", "]"]) {
    await changesPicture(pane, () => pane.type(key));
  }
  await changesPicture(pane, () => pane.type("\x1b[<0;10;10M\x1b[<32;20;10M\x1b[<0;20;10m"));
  await pane.sees(/ [1-9]\d*°( [NESW]+)? · \d+ fps/);

  const effects = [
    ["?", /Ridgewalk keys[^]*quit/],
    ["h", /^(?![^]*Ridgewalk keys)/],
    ["h", /Ridgewalk keys/],
    ["\x1b", /^(?![^]*Ridgewalk keys)/],
    ["t", /snow texture off/],
    ["+", /speed/],
    ["[", /water/],
    ["-", /speed/],
    [".", /time 12:15/],
    ["\x1b[<64;1;1M", /speed/],
    [",", /time 12:00/],
    ["v", /fly/],
    ["v", /orbit/],
    ["g", /[▖▗▘▝▌▐▙▟]/],
    ["g", /[\u{1fb00}-\u{1fb3b}]/u],
    ["g", /display half/],
    ["p", /Saved/],
    ["mm", /music off/],
  ];
  for (const [key, effect] of effects) {
    await pane.type(key);
    await pane.sees(effect);
  }
  await pane.keys("C-c");
  await pane.sees(/--no-reflection/);
  assert.equal(await pane.assertRestored(), 0);
  assert.ok([...Deno.readDirSync(pane.folder)].some(({ name }) => name.endsWith(".png")));
});

test("the other key map, in 256 colours", 80, 24, async (pane) => {
  await start(pane, `${RUN} ${QUICK} --keys wasd --colors 256 --camera 500,700,60,0,0 --view walk`);
  assert.doesNotMatch(await picture(pane), /[34]8;2;/);
  await pane.keys("1");
  await pane.sees(/wireframe on/);
  assert.ok((await moved(pane, "w")).row < 700);
  assert.ok((await moved(pane, "Right")).heading > 0);
});

for (const [launcher, command] of [["deno run", RUN], ["deno task", TASK]]) {
  test(`under ${launcher}, starting its workers erases nothing`, 80, 24, async (pane) => {
    const log = join(pane.folder, "log");
    await pane.tmux("pipe-pane", `cat > ${quoted(log)}`);
    await start(pane, `${command} --quality plain --threads 4 --still`);
    await atRest(pane, picture);
    const sent = await Deno.readTextFile(log);
    assert.match(sent, /Esc quit/);
    assert.ok(!sent.slice(sent.indexOf("Esc quit")).includes("\x1b[J"));
  });

  test(`under ${launcher}, every way out leaves the terminal as it was`, 80, 24, async (pane) => {
    const signal = (name) => async () => Deno.kill((await pane.processes()).at(-1).pid, name);
    const ways = [
      [() => pane.keys("Escape"), 0],
      [() => pane.keys("C-c"), 0],
      [signal("SIGTERM"), 143],
      [signal("SIGHUP"), 129],
    ];
    for (const [leave, status] of ways) {
      await startSmall(pane, command);
      await pane.keys("Space");
      await leave();
      await pane.noProcessLeft();
      assert.equal(await pane.assertRestored(), status);
    }
  });

  test(
    `under ${launcher}, Ctrl-Z gives the shell back and fg resumes, also after bg`,
    80,
    24,
    async (pane) => {
      await startSmall(pane, command);
      for (let round = 0; round < 2; round++) {
        await pane.suspendAndResume(round === 1);
        await pane.keys("r");
        await pane.sees(round === 0 ? /reflection off/ : /reflection on/);
      }
      await pane.keys("Escape");
      await pane.noProcessLeft();
      assert.equal(await pane.assertRestored(), 0);
    },
  );
}

test("a crash in a worker or on the main thread is reported readably", 80, 24, async (pane) => {
  for (const fault of ["worker", "throw", "reject"]) {
    await startSmall(pane, `FAULT=${fault} ${FAULTY}`);
    Deno.kill((await pane.processes()).at(-1).pid, "SIGUSR2");
    await pane.noProcessLeft();
    assert.equal(await pane.assertRestored(), 1);
    assert.match(await pane.text(), /ridgewalk: failed: /);
    assert.doesNotMatch(await pane.text(), /^\s+at /m);
  }
});

test(
  "a suspended job can be killed, and one stopped from outside resumes",
  80,
  24,
  async (pane) => {
    await startSmall(pane, RUN);
    Deno.kill((await pane.processes()).at(-1).pid, "SIGSTOP");
    await pane.sees(/Stopped/);
    await pane.enter("clear; fg");
    // Until the shell clears it, the old picture is still there, with the shell's message.
    await pane.sees(/^(?![^]*Stopped)[^]*[▀▄][^]*Esc quit/);
    await pane.keys("C-z");
    await pane.until(() => pane.stopped());
    await pane.enter("clear; kill %1");
    await pane.noProcessLeft();
    await pane.sees(/--camera/);
    await pane.assertRestored();
  },
);

test(
  "a terminal without cursor or colours is refused, and LANG=C gets ASCII",
  80,
  24,
  async (pane) => {
    for (const term of ["dumb", "vt100"]) {
      await pane.enter(`clear; TERM=${term} ${RUN}`);
      await pane.sees(new RegExp(`TERM=${term} (can't|has no)[^]*--window`));
      assert.equal(await pane.assertRestored(), 2);
    }
    await pane.enter(`clear; LC_ALL=C TERM=vt100 ${RUN} ${QUICK} --colors 256`);
    await pane.sees(/LC_ALL=C is not UTF-8/);
    assert.match(await picture(pane), /48;5;/);
    assert.doesNotMatch(await pane.text(), /\P{ASCII}/u);
    await pane.keys("g");
    await pane.sees(/[▀▄]/);
  },
);

test("closing the terminal ends the program", 80, 24, async (pane) => {
  await startSmall(pane, TASK);
  await pane.tmux("kill-server");
  await pane.noProcessLeft();
});
