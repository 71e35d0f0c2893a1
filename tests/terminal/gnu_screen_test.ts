// GNU screen, seen through tmux.
import assert from "node:assert/strict";
import { join } from "node:path";
import { HILL, RIDGEWALK_LINE } from "../cli/support.ts";
import { lacksProgram } from "../support/needs.ts";
import { withShell } from "./tmux.ts";

const ignore = lacksProgram("screen", "tmux", "bash", "ps");

Deno.test(
  "GNU screen gets 256 colours, one Esc quits, and text starts at the top",
  { ignore },
  () =>
    withShell(80, 24, async (pane) => {
      const script = `${RIDGEWALK_LINE} hill.pgm --water off --heights 0,9; read`;
      Deno.writeTextFileSync(join(pane.folder, "hill.pgm"), HILL);
      Deno.writeTextFileSync(join(pane.folder, "run"), script);
      const env = "-u TMUX TERM=xterm-256color COLORTERM=truecolor SCREENDIR=$PWD/sockets";
      await pane.enter(`clear; env ${env} screen -U -c /dev/null bash run`);
      await pane.sees(/[▀▄][^]*Esc quit/);
      assert.ok(new Set((await pane.rows()).join().match(/48;5;\d+/g)).size > 5);
      await pane.keys("Escape");
      await pane.sees(/--camera/);
      assert.match(await pane.text(), /^\S/);
      await pane.keys("Enter");
      await pane.noProcessLeft();
    }),
);
