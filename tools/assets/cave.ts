// The built-in cave. Places are in cells, heights in metres.
import type { Image } from "../../src/core/grid.ts";
import { fractalNoise, noise } from "../../src/math/noise.ts";
import { seededRandom } from "../../src/math/random.ts";
import { clamp, length, lerp, smoothstep } from "../../src/math/scalar.ts";
import { type Field, makeField, sample } from "./field.ts";

export const CAVE = { size: 385, cellSize: 0.4, top: 25.5 } as const;

/** Column, row, radius, floor level and headroom. */
type Chamber = readonly [number, number, number, number, number];

const CHAMBERS: readonly Chamber[] = [
  [192, 215, 66, 4, 14],
  [186, 128, 36, 6, 11],
  [72, 235, 34, 6.5, 8],
  [78, 92, 42, 9.5, 10],
  [310, 105, 42, 8.5, 12],
  [318, 255, 36, 3, 8],
  [215, 335, 26, 5.5, 6],
  [85, 330, 24, 8, 5.5],
  [200, 45, 22, 10, 6],
  [132, 180, 17, 5.6, 6],
  [254, 176, 17, 5, 6],
];

/** The chambers that passages join. */
const PASSAGES = [
  [0, 1],
  [0, 2],
  [0, 5],
  [0, 6],
  [1, 3],
  [1, 4],
  [2, 3],
  [4, 5],
  [6, 7],
  [2, 7],
  [5, 6],
  [3, 8],
  [4, 8],
] as const;

/** Column, row, radius and water level. */
const POOLS = [
  [192, 208, 42, 3.6],
  [184, 124, 15, 5.7],
  [62, 238, 14, 6.2],
  [72, 84, 21, 9.2],
  [316, 98, 22, 8.2],
  [326, 260, 17, 2.7],
  [80, 335, 10, 7.7],
  [200, 39, 9, 9.7],
  [130, 178, 8, 5.6],
  [256, 174, 8, 4.9],
] as const;

/** Column, row and radius of the columns that join floor and roof. */
const PILLARS = [
  [166, 205, 9],
  [217, 190, 10],
  [184, 166, 7],
  [232, 228, 7],
  [150, 240, 7],
  [96, 104, 7],
  [296, 118, 8],
  [330, 84, 6],
  [305, 244, 6],
  [82, 222, 5],
  [203, 116, 6],
] as const;

/** Every chamber, and each passage as a string of small ones. */
function hollows(seed: number): Chamber[] {
  const all = [...CHAMBERS];
  PASSAGES.forEach(([a, b], passage) => {
    const from = CHAMBERS[a], to = CHAMBERS[b], dx = to[0] - from[0], dy = to[1] - from[1];
    for (let share = 0; share < 1; share += 1 / 40) {
      const swing = 0.3 * Math.sin(share * Math.PI) * noise(share * 3, 0.5, seed + passage);
      const girth = 1 + 0.5 * noise(share * 5, 7.5, seed + passage);
      all.push([
        from[0] + dx * share - dy * swing,
        from[1] + dy * share + dx * swing,
        12 * girth,
        lerp(from[3], to[3], smoothstep(0.2, 0.8, share)),
        5.6 * girth,
      ]);
    }
  });
  return all;
}

/** The floor's level near a place, and the room above it: negative in solid rock. */
function survey(all: readonly Chamber[], x: number, y: number): { level: number; room: number } {
  let room = -3, sum = 0, weights = 0;
  for (const [col, row, radius, level, headroom] of all) {
    const away = length(x - col, y - row) / radius, weight = (0.4 + away * away) ** -4;
    room = Math.max(room, headroom * (1 - away * away * away));
    sum += level * weight;
    weights += weight;
  }
  return { level: sum / weights, room };
}

/** Heaps a dripstone on a surface: a blunt boss if `height` is positive, else a hanging spike. */
function addSpike(surface: Field, col: number, row: number, radius: number, height: number): void {
  const reach = Math.ceil(radius);
  for (let y = row - reach; y <= row + reach; y++) {
    for (let x = col - reach; x <= col + reach; x++) {
      const inward = Math.max(0, 1 - length(x - col, y - row) / radius);
      surface.values[y * surface.size + x] += height *
        (height > 0 ? smoothstep(0, 1, inward) ** 2 : inward ** 2.2);
    }
  }
}

/** Clusters of stalactites, some with a stalagmite below. None hangs as low as a walker's head. */
function addDripstones(floor: Field, roof: Field, seed: number): void {
  const random = seededRandom(seed);
  const place = (): number => 10 + Math.floor(random() * (CAVE.size - 20));
  for (let n = 0; n < 9000; n++) {
    const col = place(), row = place(), room = sample(roof, col, row) - sample(floor, col, row);
    if (room < 3.6 || random() > 0.25 + 1.5 * noise(col / 16, row / 16, seed)) continue;
    const drop = (room - 3) * lerp(0.12, 0.55, random() ** 2.5);
    addSpike(roof, col, row, 1.6 + 0.5 * drop, -drop);
    if (room > 5.5 && random() < 0.07) {
      addSpike(floor, col, row, 4.2 + 0.6 * drop, 0.6 + 0.6 * drop);
    }
  }
}

/** Red is the floor, green the roof and blue the water, from 0 to `CAVE.top`. */
export function makeCave(seed: number): Image {
  const { size } = CAVE, all = hollows(seed);
  const roof = makeField(size, () => 0), water = makeField(size, () => 0);
  const floor = makeField(size, (x, y, at) => {
    const rough = (width: number, octaves: number): number =>
      fractalNoise(x / width, y / width, seed + width, octaves);
    const { level, room } = survey(all, x + 9 * rough(22, 3), y + 9 * rough(23, 3));
    let ground = level + 0.7 * rough(18, 3);
    for (const [col, row, radius, surface] of POOLS) {
      const away = length(x - col, y - row) / radius + 0.25 * rough(20, 2);
      const bowl = Math.min((0.5 + radius / 28) * (away * away - 1), 0.3);
      ground = lerp(ground, surface + bowl, smoothstep(1.25 + 4 / radius, 1.15, away));
      if (away < 1.05) water.values[at] = surface;
    }
    // The floor climbs the lower part of each wall, and meets the roof where there is no room.
    const wall = 2.2 * smoothstep(4, -2, room) + 0.5 * rough(7, 2) * smoothstep(5, 1, room);
    let foot = ground + wall, head = level + 1.5 + room * (0.95 + 0.3 * rough(15, 4));
    for (const [col, row, radius] of PILLARS) {
      const away = length(x - col, y - row) / radius * (1 + 0.3 * rough(3, 1));
      const closed = (head - foot) * 1.45 * Math.exp(-away * away * 2.2 - away * 1.2);
      foot += 0.42 * closed;
      head -= 0.58 * closed;
    }
    roof.values[at] = head;
    return foot;
  });
  addDripstones(floor, roof, seed + 1);
  const data = new Uint8Array(size * size * 4);
  for (let at = 0; at < size * size; at++) {
    const [red, green, blue] = [floor, roof, water].map(({ values }) =>
      clamp(Math.round(values[at] * 255 / CAVE.top), 0, 255)
    );
    data.set([red, green, blue > red ? blue : 0, 255], at * 4);
  }
  return { width: size, height: size, data };
}
