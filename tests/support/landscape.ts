// Small made-up maps, and frames of them.
import type { GreyImage, HeightGrid, Image } from "../../src/core/grid.ts";
import { sharedFloats } from "../../src/core/memory.ts";
import type { FrameSize } from "../../src/frame/frame.ts";
import { Renderer } from "../../src/frame/renderer.ts";
import { loadSceneImages } from "../../src/library/assets.ts";
import { withDrape } from "../../src/library/layers/drape.ts";
import { lookOf } from "../../src/options/look.ts";
import type { SceneOptions } from "../../src/options/world.ts";
import type { View } from "../../src/scene/view.ts";
import { buildWorld, type World } from "../../src/scene/world.ts";
import type { SceneImages, WorldSource } from "../../src/terrain/source.ts";

export const IMAGES = await loadSceneImages();

/** A built-in tile as a picture that a user might give. */
export function inColour({ width, height, data }: GreyImage): Image {
  const pixels = Uint32Array.from(data, (grey) => 0xff000000 | grey * 0x010101);
  return { width, height, data: new Uint8Array(pixels.buffer) };
}

export type Heights = (col: number, row: number) => number;

/** Metre cells and heights in metres, unless `more` says otherwise. */
export function gridOf(width: number, height: number, at: Heights, more: Partial<HeightGrid> = {}) {
  const values = sharedFloats(width * height);
  for (let k = 0; k < values.length; k++) values[k] = at(k % width, Math.floor(k / width));
  const grid: HeightGrid = {
    ...{ width, height, values, col0: 0, row0: 0, stride: 1 },
    ...{ fullScale: null, cellSize: [1, 1], metresPerValue: 1, ...more },
  };
  return grid;
}

/** Those of the options that belong to a view go with the world, and `draw` applies them. */
export function worldFrom(source: WorldSource) {
  const { palette, maxSlope, contours, fog, exaggerate } = source.options;
  const look = Object.entries({ palette, maxSlope, contours, fog, exaggerate }).filter((
    [, value],
  ) => value);
  return { ...buildWorld(source), look: Object.fromEntries(look) };
}

export function worldOf(
  grid: HeightGrid,
  options: SceneOptions = {},
  images: Partial<SceneImages> = {},
) {
  return worldFrom({
    grid,
    fileSize: [grid.width, grid.height],
    images: { ...IMAGES, ...images },
    options: { quality: "plain", exaggerate: 1, ...options },
  });
}

/** The same, under a picture that is stretched over it. */
export async function drapedWorld(grid: HeightGrid, options: SceneOptions, image: Image) {
  const source: WorldSource = {
    grid,
    fileSize: [grid.width, grid.height],
    images: IMAGES,
    options: { quality: "plain", exaggerate: 1, ...options },
  };
  return worldFrom((await withDrape(source, null, { image })).source);
}

export function viewOf([col, row, alt, heading, pitch]: number[], more: Partial<View> = {}): View {
  return {
    camera: { col, row, alt, heading, pitch },
    ...{
      ...lookOf({}, null),
      frame: 0,
      block: false,
      guessedExaggeration: 1,
      guessedCurvature: false,
      ...more,
    },
  };
}

/** Frames with their depth and stencil, copied out of the renderer. */
export async function drawAll(
  world: World & { look?: object },
  views: View[],
  size: FrameSize,
  threads = 0,
) {
  const renderer = new Renderer({ threads }), frames = [];
  try {
    renderer.load(world);
    for (const view of views) {
      const { data, depth, stencil } = await renderer.draw({ ...view, ...world.look }, size, {
        buffers: true,
      });
      frames.push({
        ...size,
        data: data.slice(),
        depth: depth!.slice(),
        stencil: stencil!.slice(),
      });
    }
  } finally {
    renderer.close();
  }
  return frames;
}

export async function draw(world: World, view: View, size: FrameSize) {
  return (await drawAll(world, [view], size))[0];
}

export function colourAt({ data, width }: Image, x: number, y: number) {
  return Array.from(data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3));
}

export function plainImage(red: number, green: number, blue: number): Image {
  return { width: 1, height: 1, data: Uint8Array.of(red, green, blue, 255) };
}

/** Rough hills from about −12 to 12, with no period that a mesh could lock on to. */
export const hills: Heights = (x, y) =>
  7 * Math.sin(x / 13.1) * Math.cos(y / 17.3) + 3.5 * Math.sin(x / 4.7 + y / 6.1) +
  1.2 * Math.sin(x * 0.9 - y * 0.7) * Math.sin(y / 3.3);
