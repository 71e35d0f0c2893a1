// The terminal encoder at 200×50: bytes and fidelity against chafa, and time.
import { encodePng } from "../src/formats/write/png.ts";
import type { Image } from "../src/core/grid.ts";
import { AnsiStream, type StreamOptions } from "../src/terminal/stream.ts";
import { findProgram } from "../tests/support/needs.ts";
import { difference, psnr, Replay } from "../tests/terminal/replay.ts";
import { walkFrames, WALKS } from "./support/terminal_frames.ts";

const USUAL: StreamOptions = { columns: 200, rows: 50, colors: "truecolor", display: "half" };
const FRAMES = 90;
/** chafa sends each frame whole, so a sample of them tells its mean. */
const CHAFA_EVERY = 5;

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}

function row(...cells: string[]): void {
  console.log(cells.map((cell, i) => i === 0 ? cell.padEnd(14) : cell.padStart(12)).join(""));
}

async function replayed(frames: Image[]): Promise<{ bytes: number; errors: number[] }> {
  const stream = new AnsiStream(USUAL), replay = new Replay(USUAL.columns, USUAL.rows);
  const lengths: number[] = [], errors: number[] = [];
  for (const frame of frames) {
    const bytes = stream.encode(frame);
    await replay.write(bytes);
    lengths.push(bytes.length);
    errors.push(difference(replay.picture(), frame).meanSquare);
  }
  return { bytes: mean(lengths), errors };
}

async function chafaBytes(frames: Image[]): Promise<number> {
  const file = await Deno.makeTempFile({ suffix: ".png" });
  const flags =
    `-f symbols -c full --symbols vhalf -O 9 --stretch -s ${USUAL.columns}x${USUAL.rows}`;
  const lengths: number[] = [];
  for (let i = 0; i < frames.length; i += CHAFA_EVERY) {
    await Deno.writeFile(file, await encodePng(frames[i]));
    const command = new Deno.Command("chafa", { args: [...flags.split(" "), file] });
    lengths.push((await command.output()).stdout.length);
  }
  await Deno.remove(file);
  return mean(lengths);
}

/** The mean length and median time of the frames, the second time through. */
function timed(options: StreamOptions, frames: Image[]): { bytes: number; ms: number } {
  const stream = new AnsiStream(options);
  frames.forEach((frame) => stream.encode(frame));
  const lengths: number[] = [];
  const times = frames.map((frame) => {
    const begun = performance.now();
    lengths.push(stream.encode(frame).length);
    return performance.now() - begun;
  });
  return { bytes: mean(lengths), ms: times.sort((a, b) => a - b)[times.length >> 1] };
}

const kilobytes = (bytes: number): string => (bytes / 1000).toFixed(1);

console.log(`Walking at 200×50 cells, ${FRAMES} frames, replayed in @xterm/headless`);
row("", "kB a frame", "chafa kB", "share", "PSNR dB", "worst frame", "encode ms");
for (const name of Object.keys(WALKS)) {
  const frames = await walkFrames(name, new AnsiStream(USUAL).frameSize, FRAMES);
  const { bytes, errors } = await replayed(frames);
  const chafa = findProgram("chafa") ? await chafaBytes(frames) : null;
  row(
    name,
    kilobytes(bytes),
    chafa ? kilobytes(chafa) : "no chafa",
    chafa ? (bytes / chafa).toFixed(3) : "",
    psnr(mean(errors)).toFixed(1),
    psnr(Math.max(...errors)).toFixed(1),
    timed(USUAL, frames).ms.toFixed(2),
  );
}
row("target", "", "", "≤ 0.200", "≥ 36", "", "≤ 3");

console.log("\nThe other settings, walking to the lake");
row("", "kB a frame", "encode ms");
const OTHERS: Record<string, Partial<StreamOptions>> = {
  "tolerance 0": { tolerance: 0 },
  "256 colours": { colors: "256" },
  "quadrant": { display: "quadrant" },
  "sextant": { display: "sextant" },
  "kitty 80×24": { display: "kitty", columns: 80, rows: 24 },
  "sixel 80×24": { display: "sixel", columns: 80, rows: 24 },
};
for (const [name, changes] of Object.entries(OTHERS)) {
  const options = { ...USUAL, ...changes };
  const frames = await walkFrames("to the lake", new AnsiStream(options).frameSize, 30);
  const { bytes, ms } = timed(options, frames);
  row(name, kilobytes(bytes), ms.toFixed(2));
}
