// Runs the program as a user does, in a folder of its own.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { PNG } from "npm:pngjs@7.0.0";
import { LOOPBACK_ONLY, ROOT } from "../support/needs.ts";
import { withFolder } from "../support/folder.ts";

export const MAIN = join(ROOT, "main.ts");
export const RIDGEWALK = [Deno.execPath(), "run", "-q", ...LOOPBACK_ONLY, MAIN];
/** For a shell's command line. */
export const RIDGEWALK_LINE = RIDGEWALK.map((word) => `'${word}'`).join(" ");

/** The environment, less what the task or npm script that runs the tests has left in it. */
export function cleanEnv(extra = {}) {
  const kept = Object.entries(Deno.env.toObject())
    .filter(([name]) =>
      !/^(INIT_CWD|TMUX.*|RIDGEWALK_TASK|npm_(lifecycle|package|command).*)$/.test(name)
    );
  return { ...Object.fromEntries(kept), ...extra };
}

/** Starts a program with its outputs piped. */
export function start([program, ...args], cwd, env = {}) {
  const io = { stdin: "null", stdout: "piped", stderr: "piped" };
  return new Deno.Command(program, { args, cwd, env: cleanEnv(env), clearEnv: true, ...io })
    .spawn();
}

export async function finish(child) {
  const { code, stdout, stderr } = await child.output();
  const decode = (bytes) => new TextDecoder().decode(bytes);
  return { code, bytes: stdout, stdout: decode(stdout), stderr: decode(stderr) };
}

export const run = (words, cwd, env) => finish(start(words, cwd, env));
export const shell = (line, cwd, env) => run(["bash", "-o", "pipefail", "-c", line], cwd, env);
export const ridgewalk = (args, cwd) => run([...RIDGEWALK, ...args], cwd);

export function succeeded(result) {
  assert.equal(result.code, 0, result.stderr);
  return result;
}

/** One or two lines on stderr, no stack trace, and nothing on stdout. */
export function assertRefused(result, code, pattern) {
  assert.match(result.stderr, pattern);
  assert.equal(result.code, code, result.stderr);
  assert.match(result.stderr, /^ridgewalk: (?!failed: )[^\n]+\n([^\n]+\n)?$/);
  assert.doesNotMatch(result.stderr, /\.[jt]s:\d+/);
  assert.equal(result.stdout, "");
}

export function pgm(width, height, valueAt) {
  const values = Array.from(
    { length: width * height },
    (_, i) => valueAt(i % width, Math.floor(i / width)),
  );
  return `P2\n${width} ${height}\n255\n${values.join("\n")}\n`;
}

export const HILL = pgm(33, 25, (x, y) => Math.max(0, 200 - (x - 14) ** 2 - (y - 11) ** 2) + x);

/** A test that gets an empty folder but for `hill.pgm`. */
export function testInFolder(name, body, ignore = false) {
  Deno.test(name, { ignore }, () =>
    withFolder(async (folder) => {
      Deno.writeTextFileSync(join(folder, "hill.pgm"), HILL);
      await body(folder);
    }));
}

export const namesIn = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
export const readPng = (...path) => PNG.sync.read(Buffer.from(Deno.readFileSync(join(...path))));

export function assertSameBytes(actual, expected) {
  assert.equal(actual.length, expected.length);
  assert.equal(actual.findIndex((byte, i) => byte !== expected[i]), -1, "the first byte to differ");
}

export async function until(what, condition) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline;) {
    const found = await condition();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  assert.fail(`Gave up waiting for ${typeof what === "function" ? await what() : what}`);
}

/** Runs `line` in a terminal while `body` drives it. The line's exit status goes to `status`. */
export async function inTerminal(folder, line, body, { columns = 80, rows = 24, env } = {}) {
  const home = Deno.makeTempDirSync({ prefix: "ridgewalk-tmux-" });
  const tmux = (...args) =>
    run(["tmux", "-u", "-f", "/dev/null", "-S", join(home, "s"), ...args], folder, env);
  const screen = async () => (await tmux("capture-pane", "-p", "-J", "-S", "-50")).stdout;
  const script = `trap : INT; ${line}; echo "exit status $?"; sleep 600`;
  succeeded(
    await tmux("new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, "bash", "-c", script),
  );
  const sees = (pattern) =>
    until(async () => `${pattern} in\n${await screen()}`, async () => pattern.exec(await screen()));
  try {
    await body({
      screen,
      sees,
      keys: (...keys) => tmux("send-keys", ...keys),
      status: async () => Number((await sees(/exit status (\d+)/))[1]),
      hangUp: () => tmux("kill-server"),
    });
  } finally {
    await tmux("kill-server");
    Deno.removeSync(home, { recursive: true });
  }
}
