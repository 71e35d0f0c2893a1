// A shell in a tmux server of its own, and what a user would see in it.
import assert from "node:assert/strict";
import { delimiter, dirname, join } from "node:path";
import { quoted, until } from "./until.ts";

const MODES = "#{alternate_on} #{cursor_flag} #{wrap_flag} #{mouse_any_flag} #{mouse_sgr_flag}";
const ORDINARY_MODES = "0 1 1 0 0";

async function output(program, args) {
  const { stdout } = await new Deno.Command(program, { args }).output();
  return new TextDecoder().decode(stdout);
}

class Pane {
  constructor(folder) {
    this.folder = folder;
  }

  tmux(...args) {
    return output("tmux", ["-u", "-S", join(this.folder, "socket"), "-f", "/dev/null", ...args]);
  }

  keys(...keys) {
    return this.tmux("send-keys", ...keys);
  }

  type(text) {
    return this.tmux("send-keys", "-l", "--", text);
  }

  async enter(line) {
    await this.type(line);
    await this.keys("Enter");
  }

  async show(format) {
    return (await this.tmux("display-message", "-p", format)).trim();
  }

  text() {
    return this.tmux("capture-pane", "-p", "-J");
  }

  /** The screen's rows with their colours. */
  async rows() {
    return (await this.tmux("capture-pane", "-p", "-e", "-N")).split("\n").slice(0, -1);
  }

  until(check, pollMs, what = check) {
    return until(check, async () => `${what}\n${(await this.text()).slice(-1000)}`, pollMs);
  }

  sees(pattern) {
    return this.until(async () => (await this.text()).match(pattern), 40, pattern);
  }

  /** The living processes that the shell has started, the deepest last. */
  async processes() {
    const table = await output("ps", ["-o", "pid=,stat=", "--forest", "-s", this.shell]);
    return table.trim().split("\n").map((line) => line.trim().split(/\s+/))
      .filter(([pid, state]) => pid && pid !== this.shell && !state.startsWith("Z"))
      .map(([pid, state]) => ({ pid: Number(pid), state }));
  }

  async stopped() {
    const states = (await this.processes()).map(({ state }) => state[0]);
    return /^T+$/.test(states.join(""));
  }

  /** Checks that the shell has the terminal back as it was. Returns the last exit status. */
  async assertRestored() {
    await this.until(async () => await this.show("#{pane_current_command}") === "bash");
    assert.equal(await this.show(MODES), ORDINARY_MODES);
    const mark = `mark${this.marks = (this.marks ?? 0) + 1}`;
    await this.enter(`echo ${mark} $? "$(stty -g)".`);
    const [, status, settings] = await this.sees(new RegExp(`${mark} (\\d+) (\\S+)\\.`));
    this.settings ??= settings;
    assert.equal(settings, this.settings);
    const text = await this.text();
    assert.doesNotMatch(text, /\[0n|\[\?|[▀▄█]|not found/, "answers or picture were left behind");
    return Number(status);
  }

  /** Ctrl-Z, perhaps `bg`, and `fg`. */
  async suspendAndResume(background) {
    await this.keys("C-z");
    await this.until(() => this.stopped());
    await this.assertRestored();
    if (background) {
      await this.enter("clear; bg; wait");
      await this.sees(/&\n[^]*Stopped/);
      await this.until(() => this.stopped());
    }
    await this.enter("fg");
    await this.sees(/[▀▄]/);
  }

  noProcessLeft() {
    return this.until(async () => (await this.processes()).length === 0);
  }
}

export async function withShell(columns, rows, use) {
  const pane = new Pane(await Deno.makeTempDir({ prefix: "rw" }));
  const path = dirname(Deno.execPath()) + delimiter + Deno.env.get("PATH");
  // The task that runs the tests leaves INIT_CWD set, and a task within would keep it.
  const settings = `-u INIT_CWD PATH=${quoted(path)} PS1='$ ' HISTFILE=`;
  const shell = `exec env ${settings} bash --norc --noprofile`;
  try {
    await pane.tmux(
      "new-session",
      "-d",
      "-x",
      `${columns}`,
      "-y",
      `${rows}`,
      "-c",
      pane.folder,
      shell,
    );
    await pane.tmux("set", "-g", "status", "off");
    await pane.tmux("resize-window", "-x", `${columns}`, "-y", `${rows}`);
    pane.shell = await pane.show("#{pane_pid}");
    await pane.sees(/\$ /);
    await pane.assertRestored();
    await use(pane);
  } finally {
    for (const { pid } of pane.shell ? await pane.processes() : []) {
      await output("kill", ["-s", "KILL", `${pid}`]);
    }
    await pane.tmux("kill-server");
    await Deno.remove(pane.folder, { recursive: true });
  }
}
