import { fractalNoise, noise } from "../../src/math/noise.ts";
import { seededRandom } from "../../src/math/random.ts";
import { lerp, wrap } from "../../src/math/scalar.ts";
import { blur, type Field, highPass, makeField, toGrey } from "./field.ts";

const SIZE = 1024;

/** Things strewn on the ground, seen from above: the highest at each texel gives its shade. */
interface Litter {
  readonly heights: Field;
  readonly shades: Field;
}

function lay(litter: Litter, x: number, y: number, height: number, shade: number): void {
  const at = wrap(Math.round(y), SIZE) * SIZE + wrap(Math.round(x), SIZE);
  if (height < litter.heights.values[at]) return;
  litter.heights.values[at] = height;
  litter.shades.values[at] = shade;
}

/** Blades that arch out from one root and pale toward their tips. */
function layTuft(litter: Litter, x: number, y: number, random: () => number): void {
  const reach = 2.5 + 9 * random() ** 3, tone = random() - 0.5;
  for (let blade = 0; blade < reach * 3.5; blade++) {
    const span = reach * lerp(0.4, 1, random()), curl = random() - 0.5, own = random() - 0.5;
    const angle = random() * 2 * Math.PI;
    for (let along = 0.5; along < span; along += 0.7) {
      const share = along / span, way = angle + curl * share;
      const height = 1 + reach * 0.4 * Math.sin(share * 2.2) + own;
      const shade = tone * 0.8 + own * 0.9 + share * 0.6 - 0.1;
      lay(litter, x + along * Math.cos(way), y + along * Math.sin(way), height, shade);
    }
  }
}

function layStone(litter: Litter, x: number, y: number, random: () => number): void {
  const radius = 1.2 + 4.5 * random() ** 6, tone = 0.2 + 0.8 * random();
  const seed = Math.floor(random() * 1e6), reach = Math.ceil(radius * 1.5);
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const u = dx / radius, v = dy / radius;
      const dome = 1 - u * u - v * v + 1.3 * noise(u * 0.9 + 0.5, v * 0.9 + 0.5, seed);
      if (dome < 0) continue;
      lay(litter, x + dx, y + dy, 1 + radius * Math.sqrt(dome), tone + 0.3 * (dome - u - v - 0.6));
    }
  }
}

/** Tufts, clumps and small stones, tiling, darker in the hollows between them. */
export function makeGround(seed: number): Uint8Array {
  const random = seededRandom(seed);
  const patches = (x: number, y: number, across: number, octaves: number): number =>
    fractalNoise(x * across / SIZE, y * across / SIZE, seed + across, octaves, across);
  const litter = {
    heights: makeField(SIZE, (x, y) => 1.5 * patches(x, y, 160, 2)),
    shades: makeField(SIZE, (x, y) => 0.7 * patches(x, y, 200, 2) + 0.6 * (random() - 0.5)),
  };
  for (let n = 0; n < 60_000; n++) {
    const x = random() * SIZE, y = random() * SIZE, lushness = patches(x, y, 30, 2);
    if (random() < 0.4 + 1.3 * lushness) layTuft(litter, x, y, random);
    else if (random() < 0.14) layStone(litter, x, y, random);
  }
  const near = blur(litter.heights, 2, "tile").values;
  const lit = makeField(SIZE, (x, y, at) => {
    const hollow = Math.min(0.5, litter.heights.values[at] - near[at]);
    return litter.shades.values[at] + 0.3 * hollow + 0.5 * patches(x, y, 20, 2) +
      0.5 * patches(x, y, 70, 2);
  });
  return toGrey(highPass(lit, 22), 46);
}
