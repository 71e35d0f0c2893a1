// What each way of installing must give, tried from outside the checkout.
import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import { assertSameBytes, ridgewalk, run, shell, start, succeeded } from "../cli/support.ts";
import { inWindow } from "../cli/window.ts";
import { withShell } from "../terminal/tmux.ts";
import { quoted } from "../terminal/until.ts";

export const DENO = Deno.execPath();
/** The programs that `checkInstalled` runs. */
export const NEEDS = ["ffmpeg", "bash", "tmux", "chromium"];
const FRAME = [
  "render",
  "--winter",
  "--size",
  "64x36",
  "--threads",
  "2",
  "--format",
  "rgba",
  "-o",
  "-",
];

const libraryProgram = (library: string, testing: string) => `
  import * as ridgewalk from "${library}";
  import * as testing from "${testing}";
  const { info } = await ridgewalk.loadMap("hill.pgm");
  console.log(info.width, Object.keys(ridgewalk).join(), Object.keys(testing).join());`;

/** `bin` holds the installed command; `folder` is where its user stands. */
export async function checkInstalled(folder, bin, library, testing) {
  const env = { PATH: [bin, dirname(DENO), Deno.env.get("PATH")].join(delimiter) };
  assert.doesNotMatch(
    Deno.readTextFileSync(join(bin, "ridgewalk")),
    /--allow-all| -A |--allow-(run|net) /,
  );

  const drawn = succeeded(await shell(`ridgewalk ${FRAME.join(" ")}`, folder, env));
  assert.equal(drawn.stderr, "");
  assertSameBytes(drawn.bytes, succeeded(await ridgewalk(FRAME, folder)).bytes);

  // A JPEG needs a decoder, with its WebAssembly, from among the dependencies.
  const jpeg = `ffmpeg -v error -i hill.pgm hill.jpg && ridgewalk info hill.jpg --json`;
  assert.equal(JSON.parse(succeeded(await shell(jpeg, folder, env)).stdout).width, 33);

  await withShell(80, 24, async (pane) => {
    await pane.enter(`clear; PATH=${quoted(env.PATH)} ridgewalk --cave --threads 1`);
    await pane.sees(/[▀▄]/);
    await pane.suspendAndResume(true);
    await pane.keys("Escape");
    await pane.sees(/^ridgewalk render --cave --camera /m);
    assert.equal(await pane.assertRestored(), 0);
  });

  const inBrowser = ["bash", "-c", "exec ridgewalk hill.pgm --window --no-open"];
  succeeded(await inWindow(start(inBrowser, folder, env), (page) => page.keyboard.press("Escape")));

  Deno.writeTextFileSync(join(folder, "use.ts"), libraryProgram(library, testing));
  const used = succeeded(await run([DENO, "run", "-q", "-A", "use.ts"], folder));
  assert.match(used.stdout, /^33 \w+,\S+ \w+,/);
}
