// Ridgewalk against OpenGL on Mesa's llvmpipe, at 1280×720 on every core, over the same views.
// Pictures of each path's first view go to bench/out: Ridgewalk on the left, llvmpipe on the right.
//
//   deno task bench llvmpipe [--quick] [MAP...] [PATH...]
import { join } from "node:path";
import type { Frame } from "../src/frame/frame.ts";
import { defaultThreads, Renderer } from "../src/frame/renderer.ts";
import { encodePng } from "../src/formats/write/png.ts";
import type { Image } from "../src/core/grid.ts";
import type { View } from "../src/scene/view.ts";
import { buildWorld, exaggeratedWorld } from "../src/scene/world.ts";
import { ROOT } from "../tests/support/needs.ts";
import { hasOsmesa, Mesa } from "../tests/support/osmesa.ts";
import { difference, psnr } from "../tests/terminal/replay.ts";
import type { Window } from "./llvmpipe/meshes.ts";
import { type Geometry, GlLandscape } from "./llvmpipe/program.ts";
import { MAPS, PATHS, sceneOf, viewsOf } from "./scenes.ts";
import { percentile } from "./support/statistics.ts";

const SIZE = { width: 1280, height: 720 };
const OUT = join(ROOT, "bench", "out");
const QUICK = Deno.args.includes("--quick");
const FRAMES = QUICK ? 12 : 100;
/** Everyone draws this many views in turn, so that a slow spell of the machine falls on all. */
const TURN = 20;
/** Frames drawn before timing, so that compilers have finished on both sides. */
const WARM_UP = QUICK ? 10 : 30;
const WATER = 2;

/**
 * To keep the run short, llvmpipe draws one view in `every`, and is compared on those views only.
 * `targets` are the least ratios aimed at, for plain and for high quality.
 */
const RIVALS: { name: string; geometry: Geometry; every: number; targets: number[] }[] = [
  { name: "every cell", geometry: 1, every: 4, targets: [6, 3] },
  { name: "every 4th", geometry: 4, every: 2, targets: [2] },
  { name: "our simplified", geometry: "simplified", every: 2, targets: [1] },
  { name: "our unhidden", geometry: "visible", every: 4, targets: [] },
];

/** Those of `names` that the command line has, or all if it has none of them. */
function chosen<Name extends string>(names: readonly Name[]): readonly Name[] {
  const named = names.filter((name) => Deno.args.includes(name));
  return named.length > 0 ? named : names;
}

function row(...cells: string[]): void {
  console.log(
    cells.map((cell, i) => i === 0 ? cell.padEnd(26) : cell.padStart(i < 6 ? 10 : 15)).join(""),
  );
}

async function timed(draw: () => unknown): Promise<number> {
  const begun = performance.now();
  await draw();
  return performance.now() - begun;
}

function waterWindow({ width, height, stencil }: Frame): Window | null {
  let left = width, right = 0, top = height, bottom = 0;
  for (let y = 0; y < height; y++) {
    const line = stencil!.subarray(y * width, (y + 1) * width), first = line.indexOf(WATER);
    if (first < 0) continue;
    left = Math.min(left, first);
    right = Math.max(right, line.lastIndexOf(WATER) + 1);
    top = Math.min(top, y);
    bottom = y + 1;
  }
  return top < bottom ? { left, right, top, bottom } : null;
}

function sideBySide(left: Image, right: Image): Image {
  const pitch = left.width * 4, data = new Uint8Array(left.data.length * 2);
  for (let y = 0; y < left.height; y++) {
    data.set(left.data.subarray(y * pitch, (y + 1) * pitch), 2 * y * pitch);
    data.set(right.data.subarray(y * pitch, (y + 1) * pitch), (2 * y + 1) * pitch);
  }
  return { width: left.width * 2, height: left.height, data };
}

async function compare(
  title: string,
  views: View[],
  ours: Renderer[],
  theirs: GlLandscape,
  mesa: Mesa,
) {
  const pools: (Window | null)[] = [];
  for (const [i, view] of views.entries()) {
    if (!RIVALS.some(({ every }) => i % every === 0)) continue;
    pools[i] = waterWindow(await ours[0].draw(view, SIZE, { buffers: true }));
  }
  for (const renderer of ours) {
    for (let i = 0; i < WARM_UP; i++) await renderer.draw(views[i * 7 % views.length], SIZE);
  }
  const first = await ours[0].draw(views[0], SIZE), likeness: number[] = [];
  for (const { name, geometry } of RIVALS) {
    theirs.prepare(views[0], geometry, pools[0])();
    const picture = mesa.read(), file = join(OUT, `${title} ${name}.png`.replaceAll(" ", "-"));
    likeness.push(psnr(difference(first, picture).meanSquare));
    await Deno.writeFile(file, await encodePng(sideBySide(first, picture)));
  }

  const ourTimes = ours.map((): number[] => []), theirTimes = RIVALS.map((): number[] => []);
  const triangles = RIVALS.map((): number[] => []);
  for (let start = 0; start < views.length; start += TURN) {
    const turn = views.slice(start, start + TURN);
    for (const [n, renderer] of ours.entries()) {
      for (const view of turn) ourTimes[n].push(await timed(() => renderer.draw(view, SIZE)));
    }
    for (const [n, { geometry, every }] of RIVALS.entries()) {
      for (let i = start; i < start + turn.length; i += every) {
        theirTimes[n].push(await timed(theirs.prepare(views[i], geometry, pools[i])));
        triangles[n].push(theirs.triangles);
      }
    }
  }

  const figures = (
    times: number[],
  ) => [String(times.length), ...[0.5, 0.99].map((share) => percentile(times, share).toFixed(1))];
  console.log();
  row(
    title,
    "frames",
    "median ms",
    "99% ms",
    "triangles",
    "like, dB",
    "÷ plain (aim)",
    "÷ high (aim)",
  );
  row("  Ridgewalk, plain", ...figures(ourTimes[0]));
  row("  Ridgewalk, high", ...figures(ourTimes[1]));
  RIVALS.forEach(({ name, every, targets }, n) => {
    const ratios = ourTimes.map((times, quality) => {
      const shared = times.filter((_, i) => i % every === 0);
      const ratio = percentile(theirTimes[n], 0.5) / percentile(shared, 0.5);
      return `${ratio.toFixed(2)} ${(targets[quality] ? `(${targets[quality]})` : "").padEnd(5)}`;
    });
    if (likeness[n] < LEAST_LIKENESS) throw new Error(`${name}: llvmpipe drew another picture.`);
    const work = [String(percentile(triangles[n], 0.5)), likeness[n].toFixed(1)];
    row(`  llvmpipe, ${name}`, ...figures(theirTimes[n]), ...work, ...ratios);
  });
}

/** In dB. Times mean nothing unless both sides draw the same view. */
const LEAST_LIKENESS = 22;
/** Leaves out what llvmpipe's program doesn't draw. */
const BARE = ["--no-trees", "--curvature", "off", "--lakes", "off"];

async function compareOn(map: string): Promise<void> {
  using mesa = new Mesa(SIZE.width, SIZE.height);
  const scene = await sceneOf([...MAPS[map], ...BARE]),
    { source } = scene,
    threads = defaultThreads();
  console.log(`\n${map}: Ridgewalk on ${threads} threads; ${mesa.name}`);
  const worlds = (["plain", "high"] as const)
    .map((quality) => buildWorld({ ...source, options: { ...source.options, quality } }));
  const ours = worlds.map(() => new Renderer({ threads }));
  try {
    ours.forEach((renderer, n) => renderer.load(worlds[n]));
    const theirs = new GlLandscape(
      mesa,
      exaggeratedWorld(worlds[0], scene.explore.exaggerate ?? null),
      source.images,
    );
    for (const path of chosen(PATHS)) {
      await compare(`${map} ${path}`, viewsOf(path, worlds[0], scene, FRAMES), ours, theirs, mesa);
    }
  } finally {
    for (const renderer of ours) renderer.close();
  }
}

if (hasOsmesa) {
  await Deno.mkdir(OUT, { recursive: true });
  console.log(
    "Ratios are llvmpipe's median over ours on the same views; likeness is a view's PSNR.",
  );
  console.log("Our simplified: our mesh within the view. Our unhidden: less what hills hide.");
  for (const map of chosen(Object.keys(MAPS))) await compareOn(map);
} else console.log("Skipped the comparison with llvmpipe: install libosmesa6.");
