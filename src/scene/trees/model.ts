// Grows a tree and paints it twig by twig, from the side or from above. A texel's four bytes are its
// light from the sky, from a sun on the left and from one on the right, and how much of it is tree.
import { cosDeg, sinDeg } from "../../math/portable.ts";
import { seededRandom } from "../../math/random.ts";
import { clamp, length, lerp } from "../../math/scalar.ts";
import type { Species } from "./species.ts";

/** Where each of those bytes lies. */
const SKY_BYTE = 0, LEFT_BYTE = 8, RIGHT_BYTE = 24;
export const COVER_BYTE = 16;
/** A picture is this much wider than the crown, and the trunk goes this far into the ground. */
export const MARGIN = 1.2, ROOT = 0.04;
/** The sky's light on leaves that see all of it. In winter, that on needles and on snow. */
export const OPEN_SKY = 104, WINTER_NEEDLES = 0.33, OPEN_SNOW = 164;

/** The sun adds at most this many 256ths of its byte to that, which keeps the sum within a byte. */
export const MOST_SUN = 142;

export interface Painting {
  readonly width: number;
  readonly height: number;
  readonly texels: Int32Array;
}

/** Rows from root to tip, and across a crown that is seen from above. */
const ROWS = 512, ROWS_ABOVE = 160;

/** x runs to the right, y towards the viewer and z up. */
class Painter {
  readonly painting: Painting;
  readonly #nearest: Float32Array;
  readonly #above: boolean;
  readonly #snowy: boolean;
  readonly #scale: number;
  #texel: number = 0;

  constructor({ radius }: Species, above: boolean, snowy: boolean) {
    this.#scale = above ? ROWS_ABOVE / (2 * radius * MARGIN) : ROWS / (1 + ROOT);
    const width = Math.round(2 * radius * MARGIN * this.#scale), height = above ? width : ROWS;
    this.painting = { width, height, texels: new Int32Array(width * height) };
    this.#nearest = new Float32Array(width * height).fill(-9);
    this.#above = above;
    this.#snowy = snowy;
  }

  /** Takes the paint of a surface that faces (x, y, z) and sees `open` of the sky. */
  dip(x: number, y: number, z: number, open: number, holdsSnow: boolean): void {
    const size = length(x, y, z) + 1e-6, ahead = ((this.#above ? 0 : 0.3 * y) + 0.45 * z) / size;
    const lit = clamp(open * 1.5 - 0.4, 0, 1) * 255, side = 0.85 * x / size;
    const snow = this.#snowy && holdsSnow, share = snow ? 0.62 : this.#snowy ? WINTER_NEEDLES : 1;
    const sky = snow
      ? OPEN_SNOW * (0.76 + 0.24 * Math.min(open, 1))
      : OPEN_SKY * Math.min(open, 1.05) * share;
    const left = clamp(ahead - side + 0.08, 0, 1) * lit * share;
    const right = clamp(ahead + side + 0.08, 0, 1) * lit * share;
    this.#texel = sky << SKY_BYTE | left << LEFT_BYTE | right << RIGHT_BYTE | 255 << COVER_BYTE;
  }

  dab(x: number, y: number, z: number, radius: number): void {
    const { width, height, texels } = this.painting, scale = this.#scale, nearest = this.#nearest;
    const across = width / 2 + x * scale, near = this.#above ? z : y;
    const down = this.#above ? height / 2 + y * scale : (1 - z) * scale;
    const reach = Math.max(radius * scale, 0.6);
    const left = Math.max(across - reach + 0.5, 0) | 0,
      right = Math.min(across + reach + 0.5, width) | 0;
    const top = Math.max(down - reach + 0.5, 0) | 0,
      bottom = Math.min(down + reach + 0.5, height) | 0;
    for (let j = top; j < bottom; j++) {
      for (let i = left, at = j * width + left; i < right; i++, at++) {
        const dx = i + 0.5 - across, dy = j + 0.5 - down;
        if (near < nearest[at] || dx * dx + dy * dy > reach * reach + 0.2) continue;
        nearest[at] = near;
        texels[at] = this.#texel;
      }
    }
  }

  /** A line from a point along (dx, dy, dz), which tapers to half its radius. */
  stroke(
    x: number,
    y: number,
    z: number,
    dx: number,
    dy: number,
    dz: number,
    radius: number,
  ): void {
    const steps = Math.ceil(length(dx, this.#above ? dy : dz) / Math.max(radius, 1 / this.#scale));
    for (let step = 0; step <= steps; step++) {
      const t = step / Math.max(steps, 1);
      this.dab(x + dx * t, y + dy * t, z + dz * t, radius * (1 - t / 2));
    }
  }
}

function paintTrunk(
  painter: Painter,
  { crownFoot }: Species,
  top: number,
  random: () => number,
): void {
  for (let z = -ROOT; z < top; z += 0.008) {
    const radius = 0.015 * (1.05 - z / top) + 0.0006 / (Math.max(z, 0) + 0.09);
    for (let turn = -80; turn <= 80; turn += z < crownFoot + 0.2 ? 16 : 40) {
      const x = sinDeg(turn),
        y = cosDeg(turn),
        open = z < crownFoot ? 0.66 - 0.5 * z / crownFoot : 0.1;
      painter.dip(x, y, 0, open * lerp(0.7, 1.1, random()), false);
      painter.stroke(x * radius, y * radius, z, 0, 0, 0.012, Math.min(radius, 0.003));
    }
  }
}

/** Each branch sags, lifts at its tip, and is hung with twigs on both sides. */
function paintWhorls(painter: Painter, species: Species, random: () => number): void {
  const { radius, crownFoot, parts } = species;
  painter.dip(0, 1, 1, 0.9, false);
  painter.stroke(0, 0, 0.94, 0, 0, 0.058, 0.0035);
  for (let whorl = 0; whorl < parts; whorl++) {
    const up = whorl / parts, turn = random() * 360, branches = up < 0.7 ? 8 : 6;
    for (let branch = 0; branch < branches; branch++) {
      const angle = turn + (branch + random() * 0.7) * 360 / branches;
      const outX = cosDeg(angle), outY = sinDeg(angle), tone = lerp(0.82, 1.05, random());
      const reach = radius * (1.03 - up) * Math.min(0.8 + up * 2, 1) * lerp(0.7, 1.12, random());
      const foot = lerp(crownFoot + 0.09, 0.98, up * (1.2 - 0.2 * up) + random() * 0.02);
      const sag = lerp(0.75, -0.5, up * up);
      for (let along = reach * 0.15; along < reach; along += 0.0042) {
        const t = along / reach, z = foot - along * (sag - 0.3 * t * t);
        const spread = 0.002 + reach * 0.3 * (1.02 - t);
        for (let twig = 0; twig < 4; twig++) {
          const aside = (random() * 2 - 1) * spread, hangs = twig > 1;
          const drop = hangs
            ? 0.006 + random() * 0.03 * (1.15 - t) * (1.2 - up)
            : Math.abs(aside) * 0.35;
          const open = lerp(0.25, 1.08, t + up * 0.3 * (1 - t)) * tone *
            (hangs ? 0.62 : 1) * lerp(0.8, 1.1, random());
          painter.dip(
            outX - outY * aside * 9,
            outY + outX * aside * 9,
            hangs ? 0 : 0.7,
            open,
            !hangs && tone > 0.86,
          );
          const start = hangs ? aside : 0, end = hangs ? aside * 0.2 : aside;
          painter.stroke(
            outX * along - outY * start,
            outY * along + outX * start,
            z - (hangs ? Math.abs(aside) * 0.35 + 0.003 : 0),
            outX * 0.008 - outY * end,
            outY * 0.008 + outX * end,
            -drop,
            0.0024,
          );
        }
      }
    }
  }
}

/** Clumps lie in an egg-shaped shell, and each is lit partly as itself and partly as the crown. */
function paintClumps(painter: Painter, species: Species, random: () => number): void {
  const { radius, crownFoot, parts } = species, half = (1 - crownFoot) / 2;
  for (let clump = 0; clump < parts; clump++) {
    const up = 0.96 - 1.8 * clump / parts, angle = clump * 137.5 + random() * 50;
    const size = radius * lerp(0.16, 0.35, random()), depth = lerp(0.45, 1.12, Math.sqrt(random()));
    const out = Math.sqrt(1 - up * up) * (1 - 0.22 * up) * depth;
    const outX = cosDeg(angle) * out, outY = sinDeg(angle) * out, tone = lerp(0.85, 1.05, random());
    const x = outX * radius * 0.82, y = outY * radius * 0.82;
    const z = crownFoot + half + up * (half - size * 0.5),
      fork = Math.max(z - out * radius - 0.08, crownFoot);
    painter.dip(0, 1, 0, 0.04, false);
    painter.stroke(0, 0, fork, x, y, z - fork, 0.004);
    for (let leaf = size * size * 100_000; leaf > 0; leaf--) {
      const a = random() + random() - 1, b = random() + random() - 1, c = random() + random() - 1;
      const far = (0.55 + 0.65 * random() * random()) / (length(a, b, c) + 0.05);
      const open = clamp(0.52 + 0.16 * up + 0.5 * c * far + 0.6 * (depth - 0.85), 0.08, 1) * tone;
      painter.dip(
        outX * 1.5 + a * far * 0.7 + (random() - 0.5) * 0.7,
        outY + b * far * 0.7,
        up * 0.6 + c * far * 0.8 + 0.2,
        open * lerp(0.65, 1.2, random()),
        c * far > 0.25,
      );
      painter.dab(
        x + a * far * size * 1.15,
        y + b * far * size * 1.15,
        z + c * far * size * 0.72,
        0.0031,
      );
    }
  }
}

export function paintTree(species: Species, above: boolean, snowy: boolean): Painting {
  const painter = new Painter(species, above, snowy), random = seededRandom(species.parts);
  const whorled = species.form === "whorled";
  (whorled ? paintWhorls : paintClumps)(painter, species, random);
  if (!above) paintTrunk(painter, species, whorled ? 0.95 : 0.85, random);
  return painter.painting;
}
