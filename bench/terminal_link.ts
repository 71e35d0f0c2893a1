// The whole program at 160×45 through links of limited speed: frame rate and responsiveness.
import { Link, PROGRAM } from "../tests/terminal/link.ts";
import { sleep } from "../tests/terminal/until.ts";

const LINKS = [
  { megabits: 10, roundTrip: 60, target: "≥ 25 fps, key to picture < 200 ms" },
  { megabits: 1, roundTrip: 60, target: "usable, quits < 1000 ms" },
];
const WARM_UP_MS = 5000, WALK_MS = 5000, TAPS = 9;

function row(...cells: string[]): void {
  console.log(cells.map((cell, i) => i === 0 ? cell.padEnd(18) : cell.padStart(11)).join(""));
}

/** The heading in the status line, which arrives at the end of the frame that shows it. */
function heading(link: Link): string | undefined {
  return link.statusLine.match(/heading (\d+)°/)?.[1];
}

async function timeUntil(link: Link, key: string, done: () => unknown): Promise<number> {
  const begun = performance.now();
  await link.type(key);
  await link.until(done);
  return performance.now() - begun;
}

console.log("Walking at 160×45 cells; key to picture is the median and worst of taps on A and D");
row("link", "fps", "Mbit/s", "key ms", "worst ms", "quit ms");
for (const { megabits, roundTrip, target } of LINKS) {
  const link = new Link(PROGRAM, { columns: 160, rows: 45, megabits, roundTrip });
  try {
    await link.until(() => link.frames > 0);
    await sleep(WARM_UP_MS);
    await link.type(" ");
    await sleep(1000);
    const { frames, bytes } = link, begun = performance.now();
    await sleep(WALK_MS);
    const seconds = (performance.now() - begun) / 1000;
    const fps = (link.frames - frames) / seconds, used = (link.bytes - bytes) / seconds / 125_000;

    const delays: number[] = [];
    for (let tap = 0; tap < TAPS; tap++) {
      const before = heading(link);
      delays.push(await timeUntil(link, "da"[tap % 2], () => heading(link) !== before));
      await sleep(1000 + tap * 7);
    }
    delays.sort((a, b) => a - b);
    const quit = await timeUntil(link, "\x1b", () => link.text.includes("--camera"));
    const times = [delays[TAPS >> 1], delays[TAPS - 1], quit].map((ms) => ms.toFixed(0));
    row(
      `${megabits} Mbit/s, ${roundTrip} ms`,
      fps.toFixed(1),
      used.toFixed(2),
      ...times,
      `   ${target}`,
    );
    await link.exit();
  } finally {
    await link.close();
  }
}
