import { fractalNoise, noise } from "../../src/math/noise.ts";
import { clamp, lerp, smoothstep } from "../../src/math/scalar.ts";
import { blur, type Field, makeField, sample } from "./field.ts";
import { rain } from "./rain.ts";
import { cutRivers, type Land } from "./rivers.ts";
import { inland, ISLANDS, outside, plannedHeight, VALLEY_SIZE } from "./valley_plan.ts";

export const VALLEY = { cellSize: 8, water: 40, top: 1500 } as const;

/** Samples across, steps and pace of each round of erosion: main valleys first, gullies last. */
const ROUNDS = [[129, 60, 0.12], [257, 40, 0.08], [513, 20, 0.05], [1025, 6, 0.03]] as const;

/** Twice the samples, bent a little so that the coarse grid's straight lines don't survive. */
function refine(coarse: Field, seed: number): Field {
  return makeField(
    coarse.size * 2 - 1,
    (x, y) =>
      sample(
        coarse,
        x / 2 + 1.1 * noise(x / 7, y / 7, seed),
        y / 2 + 1.1 * noise(x / 7, y / 7, seed + 1),
      ),
  );
}

/** Raises and lowers whole districts to their planned heights, keeping their ridges and gullies. */
function steer(heights: Field, planned: Field): void {
  const radius = (heights.size - 1) / 16;
  const actual = blur(heights, radius, "clamp").values;
  const wanted = blur(planned, radius, "clamp").values;
  for (let at = 0; at < actual.length; at++) {
    heights.values[at] *= (wanted[at] + 1) / (actual[at] + 1);
  }
}

/** The land at `size` samples across, from the last round's heights if there was one. */
function prepareLand(
  shore: Field,
  planned: Field,
  coarse: Field | null,
  seed: number,
): Land {
  const { size, values: plan } = planned, cells = (VALLEY_SIZE - 1) / (size - 1);
  const onLand = (valueAt: (x: number, y: number, at: number) => number): Field =>
    makeField(size, (x, y, at) => sample(shore, x * cells, y * cells) > 0 ? valueAt(x, y, at) : 0);
  const rough = (x: number, y: number, width: number): number =>
    fractalNoise(x * cells / width, y * cells / width, seed + width, 3);
  const start = coarse ? refine(coarse, seed + size) : planned;
  return {
    spacing: cells * VALLEY.cellSize,
    heights: onLand((x, y, at) => start.values[at] * (1 + 0.008 * cells * rough(x, y, 7 * cells))),
    steepness: onLand((x, y, at) => (0.05 + plan[at] / 750) * Math.exp(rough(x, y, 30))),
    talus: onLand((x, y, at) =>
      lerp(0.62, 1.2, smoothstep(150, 1100, plan[at])) *
      Math.exp(0.6 * rough(x, y, 48) + 0.7 * rough(x, y, 16))
    ),
  };
}

/** Mountains that drain into the lake, in metres above it. */
function raiseLand(shore: Field, seed: number): Field {
  let heights: Field | null = null;
  for (const [size, steps, pace] of ROUNDS) {
    const cells = (VALLEY_SIZE - 1) / (size - 1);
    const planned = makeField(
      size,
      (x, y) => plannedHeight(x * cells, y * cells, sample(shore, x * cells, y * cells)),
    );
    const land = prepareLand(shore, planned, heights, seed);
    for (let step = 0; step < steps; step++) {
      cutRivers(land, pace, seed + size + (step >> 2));
      if (size < 500 && step % 4 === 1) steer(land.heights, planned);
    }
    heights = land.heights;
  }
  return heights!;
}

/** Steps the high slopes into cliffs and benches, where snow can lie, along tilted beds of rock. */
function addBenches({ size, values }: Field, seed: number): Field {
  return makeField(size, (x, y, at) => {
    const bed = values[at] + 1.3 * x + 170 * fractalNoise(x / 55, y / 55, seed, 3);
    const steps = 11 * Math.sin(bed / 30) + 3.5 * Math.sin(bed / 11.5);
    return values[at] + steps * smoothstep(250, 700, values[at]);
  });
}

/** The lake's bed and its islands, in metres above the water. */
function lakeBed(x: number, y: number, shoreDistance: number, seed: number): number {
  const lumps = fractalNoise(x / 16, y / 16, seed, 3);
  const crags = Math.abs(fractalNoise(x / 8, y / 8, seed + 1, 2));
  let fromLand = -shoreDistance, rise = 0;
  for (const [oval, top] of ISLANDS) {
    const distance = outside(oval, x, y) + 0.5 * oval[3] * lumps;
    fromLand = Math.min(fromLand, distance);
    rise += top * smoothstep(0, -0.9 * oval[3], distance) * (1 + 0.3 * lumps - 0.7 * crags);
  }
  const shelf = clamp(fromLand, -3.5, 6) * (fromLand < 0 ? 1 : 1.3) * (1 + 0.6 * lumps);
  return rise - shelf - 24 * smoothstep(2, 60, fromLand * (1 + lumps));
}

/** Heights in metres, from 0 to `VALLEY.top`. */
export function makeValley(seed: number): Field {
  const shore = makeField(VALLEY_SIZE, (x, y) => inland(x, y, seed));
  const land = addBenches(raiseLand(shore, seed + 10), seed + 15);
  rain(land, 260_000, seed + 20);
  // Soil rounds the lowlands; the bare heights keep their edges.
  const soft = blur(land, 1, "clamp").values, softer = blur(land, 2, "clamp").values;
  const rounded = land.values.map((height, at) =>
    lerp(
      lerp(softer[at], soft[at], smoothstep(20, 200, height)),
      height,
      0.5 * smoothstep(250, 800, height),
    )
  );
  const scale = (VALLEY.top - VALLEY.water - 2) / rounded.reduce((a, b) => Math.max(a, b));
  return makeField(VALLEY_SIZE, (x, y, at) => {
    const hills = rounded[at] * scale * smoothstep(0, 10, shore.values[at]);
    return VALLEY.water + hills + lakeBed(x, y, shore.values[at], seed + 30);
  });
}
