// The whole program under pretend.ts. None of this shows what a real Windows or macOS does.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { commandLine } from "../../src/platform/system.ts";
import { assertRefused, inTerminal, MAIN, run, testInFolder, until } from "../cli/support.ts";
import { findProgram, lacksProgram, LOOPBACK_ONLY, slow } from "../support/needs.ts";
import { withProgram } from "../window/support.ts";

const PRELOAD = ["--preload", join(import.meta.dirname, "pretend.ts")];
const PROGRAM = [Deno.execPath(), "run", "-q", ...LOOPBACK_ONLY, ...PRELOAD, MAIN];
const NO_TMUX = lacksProgram("tmux", "bash");

/** A program that writes down its arguments, one a line, and then runs `script`. */
function standIn(folder, name, script = "") {
  const log = join(folder, `${name}.log`);
  const text = `#!/bin/sh\nprintf '%s\\n' "$@" >> '${log}'\n${script}\n`;
  Deno.writeTextFileSync(join(folder, name), text, { mode: 0o755 });
  return () => existsSync(log) ? Deno.readTextFileSync(log) : "";
}

Deno.test("a command for Windows is quoted for both of its shells, or else for PowerShell", () => {
  const words = [
    "render",
    "C:\\maps\\a.tif",
    "my hill.png",
    "--camera",
    "1,2,-3",
    "it's",
    "$a's",
    "a b\\",
  ];
  assert.equal(
    commandLine(words, "windows"),
    `render C:\\maps\\a.tif "my hill.png" --camera "1,2,-3" "it's" '$a''s' "a b\\\\"`,
  );
});

testInFolder("on Windows, Ctrl-Z is no hang-up, and Cyrillic keys work", async (folder) => {
  const line = `PRETEND=windows ${commandLine(PROGRAM)} hill.pgm --camera 1,2,300,0,0`;
  await inTerminal(folder, line, async (terminal) => {
    await terminal.sees(/[▀▄]/);
    await terminal.keys("C-z", "ц");
    await terminal.sees(/wireframe on/);
    await terminal.keys("Escape");
    assert.equal(await terminal.status(), 0);
    await terminal.sees(/--camera "1,2,300,0,0"/);
  });
}, NO_TMUX);

testInFolder(
  "on Windows, the tune's file lasts until a slow PowerShell is done",
  async (folder) => {
    const script = `${findProgram("sleep")} 3; file=\${3#*\\'}; file=\${file%\\'*}
    [ -s "$file" ] && echo found >> powershell.log; exec ${findProgram("sleep")} 60`;
    const log = standIn(folder, "powershell", script);
    const line =
      `env -u SSH_TTY -u SSH_CLIENT -u SSH_CONNECTION PRETEND=windows PATH='${folder}' ` +
      `${commandLine(PROGRAM)} hill.pgm --music --still`;
    await inTerminal(folder, line, async (terminal) => {
      await until(log, () => log().includes("found"));
      await terminal.keys("Escape");
      assert.equal(await terminal.status(), 0);
    });
    assert.ok(!existsSync(/SoundPlayer '(.*)'/.exec(log())[1]));
  },
  NO_TMUX,
);

testInFolder("on Windows, PowerShell opens the window, and Ctrl-Break ends it", (folder) => {
  const log = standIn(folder, "powershell");
  return withProgram(
    ["hill.pgm"],
    folder,
    async (program) => {
      await until(log, () => log().includes(`Start-Process 'msedge' '--app=${program.url} `));
      program.child.kill("SIGUSR2");
      assert.equal((await program.end()).code, 149);
    },
    { PATH: folder, PRETEND: "windows" },
    PROGRAM,
  );
}, slow);

testInFolder("on macOS, the default browser is opened where there is no Chromium", (folder) => {
  const log = standIn(folder, "open", '[ "$1" != -na ]');
  return withProgram(
    ["hill.pgm"],
    folder,
    async (program) => {
      await until(log, () => log().endsWith(`\n${program.url}\n`));
      assert.ok(log().startsWith(`-na\nGoogle Chrome\n--args\n--app=${program.url}\n`));
    },
    { PATH: folder, PRETEND: "darwin" },
    PROGRAM,
  );
}, slow);

Deno.test("an old Deno is told which version it needs", async () => {
  const as = (deno) => {
    const code = `Object.defineProperty(Deno, "version", { value: { deno: "${deno}" } })`;
    const preload = `data:text/javascript,${encodeURIComponent(code)}`;
    return run([Deno.execPath(), "run", ...LOOPBACK_ONLY, "--preload", preload, MAIN, "--version"]);
  };
  assertRefused(await as("2.7.14"), 1, /needs Deno 2\.8\.0 or later, and this is 2\.7\.14/);
  assert.equal((await as("2.10.0")).code, 0);
});
