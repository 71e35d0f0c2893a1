// Draws frames with the checkout and the command line that it is given, for `release.ts`. Each line
// of its input is an `Order`, and each line of its output the `Cost` of that order.
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import type { Camera, View } from "../../src/scene/view.ts";

export interface Order {
  readonly path: string;
  readonly cameras: readonly Camera[];
  readonly size: { readonly width: number; readonly height: number };
}

/** Milliseconds. */
export interface Cost {
  readonly wall: number;
  readonly cpu: number;
}

const [checkout, threads, ...args] = Deno.args;
const load = (module: string) => import(pathToFileURL(join(checkout, module)).href);
const { sceneOf, viewsOf } = await load("bench/scenes.ts");
const scene = await sceneOf(args);
const world = (await load("src/scene/world.ts")).buildWorld(scene.source);
const renderer = new (await load("src/frame/renderer.ts")).Renderer({ threads: Number(threads) });
renderer.load(world);

for await (const line of createInterface({ input: process.stdin })) {
  const { path, cameras, size }: Order = JSON.parse(line);
  const [view]: View[] = viewsOf(path, world, scene, 1);
  const began = performance.now(), before = process.cpuUsage();
  for (const [frame, camera] of cameras.entries()) {
    await renderer.draw({ ...view, camera, frame }, size);
  }
  const wall = performance.now() - began, { user, system } = process.cpuUsage(before);
  const cost: Cost = { wall: wall / cameras.length, cpu: (user + system) / 1000 / cameras.length };
  console.log(JSON.stringify(cost));
}
renderer.close();
