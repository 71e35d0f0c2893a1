// Stand-ins for the system's players, alone on the PATH, write down what they are given.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { openPlayer } from "../../src/audio/player.ts";
import { synthesise } from "../../src/audio/synth.ts";
import { encodeWav } from "../../src/audio/wav.ts";
import { assertSameBytes, run, start, succeeded, testInFolder } from "../cli/support.ts";
import { withEnv } from "../support/env.ts";
import { findProgram, lacksProgram } from "../support/needs.ts";
import { processStatus } from "../support/processes.ts";
import { until } from "../terminal/until.ts";

const [CAT, CP, SLEEP, APLAY, FFMPEG] = [
  "cat",
  "cp",
  "sleep",
  "aplay",
  "ffmpeg",
].map(findProgram);
const PIPED = `echo $$ > pid; exec ${CAT} > heard`;
const ignore = Deno.build.os !== "linux";

function testWithPlayers(name, scripts, body, skip = ignore) {
  testInFolder(name, async (folder) => {
    for (const [program, script] of Object.entries(scripts)) {
      const text = `#!/bin/sh\ncd '${folder}'\n${script}\n`;
      Deno.writeTextFileSync(join(folder, program), text, { mode: 0o755 });
    }
    const env = {
      PATH: folder,
      SSH_CONNECTION: undefined,
      SSH_CLIENT: undefined,
      SSH_TTY: undefined,
    };
    const read = (file) =>
      existsSync(join(folder, file)) ? Deno.readFileSync(join(folder, file)) : new Uint8Array();
    const text = (file) => new TextDecoder().decode(read(file)).trim();
    const playing = () => /State:\s+[^Z\s]/.test(processStatus(Number(text("pid"))));
    const hints = [], player = openPlayer((hint) => hints.push(hint));
    try {
      await withEnv(env, () => body({ player, hints, read, text, playing, folder }));
    } finally {
      await player.close();
    }
  }, skip);
}

testWithPlayers(
  "the first player that works gets the tune, and muting ends it",
  { pacat: "exit 1", aplay: PIPED },
  async ({ player, read, playing }) => {
    player.set(true);
    await until(() => read("heard").length >= 60_000);
    assertSameBytes(
      read("heard").subarray(0, 60_000),
      encodeWav(synthesise()).subarray(44, 60_044),
    );
    assert.ok(playing() && player.hint === null);
    player.set(false);
    await until(() => !playing());
    player.set(true);
    await until(playing);
    await player.close();
    assert.ok(!playing());
  },
);

testWithPlayers("a player of files leaves none behind", {
  afplay: `${CP} "$1" heard; echo "$1" > file; echo $$ > pid; exec ${SLEEP} 60`,
}, async ({ player, text, playing }) => {
  player.set(true);
  await until(playing);
  await player.close();
  assert.ok(!playing() && text("file").endsWith(".wav") && !existsSync(text("file")));
});

testWithPlayers("with no player there is a hint", {}, ({ player }) => {
  player.set(true);
  assert.match(player.hint, /no music.*aplay/);
});

testWithPlayers(
  "a player that fails gives one hint",
  { aplay: "exit 1" },
  async ({ player, hints }) => {
    player.set(true);
    await until(() => hints.length > 0);
    assert.deepEqual(hints, [player.hint]);
  },
);

testWithPlayers(
  "over SSH nothing is started",
  { aplay: PIPED },
  async ({ player, text }) => {
    await withEnv({ SSH_TTY: "/dev/pts/9" }, () => player.set(true));
    await player.close();
    assert.match(player.hint, /SSH/);
    assert.equal(text("pid"), "");
  },
);

testWithPlayers("no player survives an exit, a crash or SIGKILL", {
  aplay: PIPED,
}, async ({ playing, folder }) => {
  const module = JSON.stringify(import.meta.resolve("../../src/audio/player.ts"));
  const code = `(await import(${module})).openPlayer().set(true);
    Deno.addSignalListener("SIGTERM", () => Deno.exit());
    Deno.addSignalListener("SIGUSR2", () => { throw new Error("crash"); });`;
  for (const signal of ["SIGTERM", "SIGUSR2", "SIGKILL"]) {
    const child = start([Deno.execPath(), "eval", "--no-config", code], folder);
    await until(playing);
    child.kill(signal);
    await child.output();
    await until(() => !playing());
  }
});

testWithPlayers("the real aplay takes the samples as they are", {
  aplay: `exec ${APLAY} -D "file:'heard',raw" "$@"`,
}, async ({ player, read }) => {
  player.set(true);
  await until(() => read("heard").length >= 20_000);
  assertSameBytes(read("heard").subarray(0, 20_000), encodeWav(synthesise()).subarray(44, 20_044));
}, lacksProgram("aplay"));

testInFolder(
  "ffmpeg reads the WAV file as the same samples",
  async (folder) => {
    const wav = encodeWav(Float32Array.of(0, 0.5, -1, 1));
    Deno.writeFileSync(join(folder, "a.wav"), wav);
    const args = [
      "-i",
      "a.wav",
      "-ar",
      "44100",
      "-ac",
      "1",
      "-f",
      "s16le",
      "-",
    ];
    const { bytes } = succeeded(await run([FFMPEG, ...args], folder));
    assert.deepEqual([...new Int16Array(bytes.slice().buffer)], [0, 16384, -32767, 32767]);
  },
  lacksProgram("ffmpeg"),
);
