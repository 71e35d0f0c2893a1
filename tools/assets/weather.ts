import type { Image } from "../../src/core/grid.ts";
import { fractalNoise, noise } from "../../src/math/noise.ts";
import { seededRandom } from "../../src/math/random.ts";
import { clamp, length, smoothstep } from "../../src/math/scalar.ts";
import { makeField, toGrey } from "./field.ts";

/** Heights of wind waves, 256², tiling: each wave fits the tile a whole number of times. */
export function makeWaves(seed: number): Uint8Array {
  const random = seededRandom(seed);
  const waves = Array.from({ length: 180 }, () => {
    const crests = 3 * 9 ** random(), way = (random() + random() - 1) * 1.5;
    return {
      across: Math.round(crests * Math.sin(way)),
      down: Math.round(crests * Math.cos(way)),
      phase: random(),
      height: crests ** -1.1,
    };
  });
  const heights = makeField(256, (x, y) => {
    let sum = 0;
    for (const { across, down, phase, height } of waves) {
      sum += height * Math.sin(2 * Math.PI * ((x * across + y * down) / 256 + phase));
    }
    return sum;
  });
  return toGrey(heights, 44);
}

/** Cloud density, 512², tiling. Every grey level covers the same area. */
export function makeClouds(seed: number): Uint8Array {
  const { values } = makeField(512, (x, y) => {
    const swirl = (which: number): number =>
      0.008 * fractalNoise(x / 32, y / 32, seed + which, 4, 16);
    const u = x / 512 + swirl(1), v = y / 512 + swirl(2);
    let density = noise(u * 3, v * 3, seed, 3) * 0.55 + noise(u * 6, v * 6, seed + 3, 6);
    for (let across = 11, weight = 0.75; across < 200; across *= 2, weight *= 0.55) {
      density += weight * Math.abs(noise(u * across, v * across, seed + across, across));
    }
    return density;
  });
  const thinnestFirst = Uint32Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
  const grey = new Uint8Array(values.length);
  thinnestFirst.forEach((at, rank) => grey[at] = Math.floor(rank * 256 / values.length));
  return grey;
}

/** Where each pair of side branches leaves an arm, and its length; an arm is 1 long. */
const BRANCHES = [[0.36, 0.3], [0.6, 0.24]] as const;

/** The distance from the flake's outline, negative inside, on one side of one arm. */
function outsideFlake(along: number, aside: number): number {
  const stroke = (start: number, span: number, cos: number, sin: number): number => {
    const reach = clamp((along - start) * cos + aside * sin, 0, span);
    return length(along - start - reach * cos, aside - reach * sin);
  };
  return Math.min(
    along * 0.866 + aside * 0.5 - 0.32,
    stroke(0, 0.9, 1, 0) - 0.1 + 0.05 * along,
    ...BRANCHES.map(([start, span]) => stroke(start, span, 0.5, 0.866) - 0.05),
  );
}

/** A six-armed flake, 64², cut out by its alpha. */
export function makeFlake(): Image {
  const size = 64, data = new Uint8Array(size * size * 4), sixth = Math.PI / 3;
  for (let at = 0; at < size * size; at++) {
    const x = (at % size + 0.5) * 2 / size - 1, y = (Math.floor(at / size) + 0.5) * 2 / size - 1;
    const turn = Math.atan2(x, y), angle = Math.abs(turn - Math.round(turn / sixth) * sixth);
    const radius = length(x, y);
    const distance = outsideFlake(radius * Math.cos(angle), radius * Math.sin(angle));
    const rim = smoothstep(-0.07, 0, distance), alpha = smoothstep(0.02, -0.02, distance);
    data.set([255 - 18 * rim, 255 - 10 * rim, 255, 255 * alpha].map(Math.round), at * 4);
  }
  return { width: size, height: size, data };
}
