import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { lacksProgram, lacksSignals } from "../../support/needs.ts";
import {
  assertRefused,
  assertSameBytes,
  finish,
  HILL,
  inTerminal,
  MAIN,
  namesIn,
  pgm,
  readPng,
  RIDGEWALK,
  ridgewalk,
  RIDGEWALK_LINE,
  shell,
  start,
  succeeded,
  testInFolder,
  until,
} from "../support.ts";
import { inWindow } from "../window.ts";

const NO_TMUX = lacksProgram("tmux", "bash");
const STARTED = /[▀▄]/;

function recordedKeys(folder) {
  const file = join(folder, "r.json");
  return existsSync(file) ? JSON.parse(Deno.readTextFileSync(file)).keys : [];
}

for (
  const flags of ["--view walk --winter --no-music --still", "--time 09:10 --contours 20 --still"]
) {
  testInFolder(`the command printed on quitting draws what P saved: ${flags}`, async (folder) => {
    Deno.writeTextFileSync(join(folder, "it's a $hill.pgm"), HILL);
    Deno.writeTextFileSync(join(folder, "ridgewalk-001.png"), "mine");
    const line = `${RIDGEWALK_LINE} it*.pgm ${flags} --size 96x54 --samples 2 2>said`;
    await inTerminal(folder, line, async (terminal) => {
      await terminal.sees(STARTED);
      await terminal.keys("]", "]", "r", "t", ".", "p");
      await terminal.sees(/Saved/);
      await terminal.keys("C-c");
      assert.equal(await terminal.status(), 0);
    });
    const said = Deno.readTextFileSync(join(folder, "said"));
    assert.match(said, /--water off.*Saved ridgewalk-002.png/s);
    const command = said.trimEnd().split("\n").at(-1);
    assert.match(command, / render .* --camera .* --no-reflection .*-o ridgewalk-003.png$/);
    succeeded(await shell(command, folder));
    assertSameBytes(
      readPng(folder, "ridgewalk-003.png").data,
      readPng(folder, "ridgewalk-002.png").data,
    );
    assert.equal(Deno.readTextFileSync(join(folder, "ridgewalk-001.png")), "mine");
  }, NO_TMUX);
}

testInFolder("a recording survives Ctrl-C, and ends on the view that was left", async (folder) => {
  const scene = ["hill.pgm", "--view", "walk", "--snow", "--size", "64x36"];
  await inTerminal(
    folder,
    `${RIDGEWALK_LINE} ${scene.join(" ")} --record r.json 2>said`,
    async (terminal) => {
      await terminal.sees(STARTED);
      await terminal.keys("Space", "d", "]", "w");
      await until("a save with the walk in it", () => {
        const keys = recordedKeys(folder);
        return keys.some((key) => key.wireframe) && `${keys.at(-1).camera}` !== `${keys[0].camera}`;
      });
      await terminal.keys("C-c");
      assert.equal(await terminal.status(), 0);
    },
  );
  const keys = recordedKeys(folder);
  const last = `${keys.at(-1).frame}-${keys.at(-1).frame}`;
  succeeded(
    await ridgewalk(
      ["render", ...scene, "--path", "r.json", "--frames", last, "-o", "a.png"],
      folder,
    ),
  );
  succeeded(await shell("tail -1 said | bash", folder));
  assertSameBytes(readPng(folder, "a.png").data, readPng(folder, "ridgewalk-001.png").data);
}, NO_TMUX);

testInFolder("a recording survives a hang-up", async (folder) => {
  await inTerminal(folder, `${RIDGEWALK_LINE} hill.pgm --record r.json`, async (terminal) => {
    await terminal.sees(STARTED);
    await terminal.keys("w");
    await terminal.sees(/wireframe on/);
    await terminal.hangUp();
    await until("the toggle", () => recordedKeys(folder).some((key) => key.wireframe));
    await until("no draft", () => namesIn(folder).join() === "hill.pgm,r.json");
  });
}, NO_TMUX);

testInFolder("--watch outlives a half-written map, and follows a rename", async (folder) => {
  const line = `${RIDGEWALK_LINE} hill.pgm --watch --camera 16,40,400,0,-30 --water off 2>said`;
  await inTerminal(folder, line, async (terminal) => {
    await terminal.sees(STARTED);
    Deno.writeTextFileSync(join(folder, "hill.pgm"), HILL.slice(0, 500));
    await terminal.sees(/Keeping the last map/);
    Deno.writeTextFileSync(join(folder, "export.tmp"), pgm(40, 30, (x, y) => 3 * x + y));
    Deno.renameSync(join(folder, "export.tmp"), join(folder, "hill.pgm"));
    await terminal.sees(/Reloaded hill.pgm/);
    await terminal.keys("C-c");
    assert.equal(await terminal.status(), 0);
  });
  assert.doesNotMatch(Deno.readTextFileSync(join(folder, "said")), /Keeping/);
  assert.match(Deno.readTextFileSync(join(folder, "said")), /--camera 16,40,400,0,-30 /);
}, NO_TMUX);

testInFolder("a terminal of one cell is no trouble", async (folder) => {
  const line = `${RIDGEWALK_LINE} hill.pgm --record r.json 2>said; echo $? >status`;
  await inTerminal(folder, line, async (terminal) => {
    await until("some frames", () => existsSync(join(folder, "r.json")));
    await terminal.keys("?", "n", "C-c");
    const status = join(folder, "status");
    assert.equal(
      await until("the end", () => existsSync(status) && Deno.readTextFileSync(status)),
      "0\n",
    );
  }, { columns: 1, rows: 1 });
}, NO_TMUX);

testInFolder(
  "a plain `deno run` asks for its permissions before it takes the keyboard",
  async (folder) => {
    await inTerminal(
      folder,
      `'${Deno.execPath()}' run '${MAIN}' hill.pgm --size 32x18`,
      async (terminal) => {
        await until(terminal.screen, async () => {
          const screen = await terminal.screen();
          // Deno throws away what is typed just as it prompts, so an answer may need giving again.
          await new Promise((resolve) => setTimeout(resolve, 300));
          if (screen.includes("Allow?")) await terminal.keys("y", "Enter");
          return STARTED.test(screen);
        });
        await terminal.keys("p");
        await terminal.sees(/Saved/);
        await terminal.keys("C-c");
        assert.equal(await terminal.status(), 0);
        assert.match(await terminal.screen(), /Granted read.*Saved ridgewalk-001.png/s);
      },
    );
  },
  NO_TMUX,
);

testInFolder("a long load shows its progress, and Ctrl-C stops it", async (folder) => {
  // Sparse, so it takes no room: 3.2 GB of zeros.
  Deno.writeFileSync(join(folder, "big.r16"), new Uint8Array());
  Deno.truncateSync(join(folder, "big.r16"), 40_000 * 40_000 * 2);
  await inTerminal(
    folder,
    `${RIDGEWALK_LINE} big.r16 --raw 40000x40000 --raw-type u16le`,
    async (terminal) => {
      await terminal.sees(/Reading big.r16: \d+%/);
      await terminal.keys("C-c");
      assert.equal(await terminal.status(), 130);
    },
  );
}, NO_TMUX);

testInFolder(
  "--window prints only its URL, refuses a busy port, and ends on SIGTERM",
  async (folder) => {
    const child = start([...RIDGEWALK, "hill.pgm", "--window", "--no-open"], folder);
    const reader = child.stdout.getReader();
    try {
      const url = new TextDecoder().decode((await reader.read()).value);
      assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/\S+\n$/);
      assert.match(await (await fetch(url)).text(), /<canvas/);
      const again = ["hill.pgm", "--window", "--no-open", "--port", new URL(url).port];
      assertRefused(await ridgewalk(again, folder), 1, /--port/);
    } finally {
      reader.releaseLock();
      child.kill("SIGTERM");
    }
    const { code, stdout } = await finish(child);
    assert.deepEqual([code, stdout], [143, ""]);
  },
  lacksSignals,
);

testInFolder("the window reloads, saves pictures and records, up to Ctrl-C", async (folder) => {
  const flags = "--window --no-open --watch --still --record r.json --size 64x36".split(" ");
  const child = start([...RIDGEWALK, "hill.pgm", ...flags], folder);
  const { stderr } = succeeded(
    await inWindow(child, async (page) => {
      const says = (text) => page.getByText(text).first().waitFor({ timeout: 120_000 });
      await page.keyboard.press("r");
      Deno.writeTextFileSync(join(folder, "hill.pgm"), pgm(33, 25, (x, y) => 3 * x + y));
      await says("Reloaded hill.pgm");
      await page.keyboard.press("p");
      await says("Saved ridgewalk-001.png");
      child.kill("SIGINT");
    }),
  );
  assert.match(Deno.readTextFileSync(join(folder, "r.json")), /"reflection":false/);
  succeeded(await shell(stderr.trimEnd().split("\n").at(-1), folder));
  assertSameBytes(
    readPng(folder, "ridgewalk-002.png").data,
    readPng(folder, "ridgewalk-001.png").data,
  );
}, lacksProgram("chromium", "bash"));
