// Ground is its baked surface × tiled close-up detail, under fog. A run is cut into spans of like
// depth. What changes slowly is worked out once a span; then one of a few tight loops does its pixels.
import { smoothstep } from "../math/scalar.ts";
import { KNOT, KNOT_BITS } from "./air.ts";
import { LANES, multiply, OPAQUE } from "./colour.ts";
import { blend, type ColourMap, levelFor, sampleColour } from "./colour_map.ts";
import { filterGrey, type GreyTile } from "./grey_tile.ts";
import { ROCK_ALPHA } from "./lighting.ts";
import type { Shot } from "./shot.ts";

/** A span ends where depth has changed by this share. */
const DEPTH_BREAK = 0.04;
/** Beyond this mipmap level the detail has blurred to an even grey. */
const LAST_DETAIL_LEVEL = 5;
/** Underfoot, the detail is laid over itself this many times finer. */
const FINER = 7;
/** Scattering each span's mipmap level hides the step between levels without a second look-up. */
const LEVEL_DITHER = Float64Array.of(0.76, 1.1, 0.92, 1.3);

/** The span in hand. Doubles that cross a call would be boxed; here they aren't. */
const SPAN = new Float64Array(6);
/** The surface's coordinates at the eye, and along the first pixel's ray and its step. */
const EYE_U = 0, EYE_V = 1, RAY_U = 2, RAY_V = 3, STEP_U = 4, STEP_V = 5;
/** The span's surface colours, before detail and fog. */
const BASE = new Int32Array(KNOT);
/** Where the detail starts and how it steps, in 65536ths of a finest texel. */
const DETAIL = new Int32Array(4);

function fetchSurface(
  surface: ColourMap,
  level: number,
  depth: Float32Array,
  at: number,
  count: number,
): void {
  const { texels } = surface, start = surface.offsets[level], pitch = (surface.width >> level) + 2;
  const lastU = (surface.width << 8) - 1, lastV = (surface.height << 8) - 1;
  const eyeU = SPAN[EYE_U], eyeV = SPAN[EYE_V], stepU = SPAN[STEP_U], stepV = SPAN[STEP_V];
  let rayU = SPAN[RAY_U], rayV = SPAN[RAY_V];
  for (let k = 0; k < count; k++, rayU += stepU, rayV += stepV) {
    const w = 1 / depth[at + k | 0];
    let u = eyeU + rayU * w | 0, v = eyeV + rayV * w | 0;
    if ((u | v | lastU - u | lastV - v) < 0) {
      u = Math.max(0, Math.min(u, lastU));
      v = Math.max(0, Math.min(v, lastV));
    }
    u = (u >> level) + 128 | 0;
    v = (v >> level) + 128 | 0;
    const texel = start + Math.imul(v >> 8, pitch) + (u >> 8) | 0;
    BASE[k & KNOT - 1] = blend(texels, texel, pitch, u & 255, v & 255);
  }
}

/** Where the surface is magnified, two look-ups do for the whole span. */
function spreadSurface(first: number, last: number, count: number): void {
  const share = count > 1 ? 256 / (count - 1) | 0 : 0;
  const stepRb = Math.imul((last & LANES) - (first & LANES), share);
  const stepGa = Math.imul((last >>> 8 & LANES) - (first >>> 8 & LANES), share);
  let rb = (first & LANES) << 8 | 0x00800080, ga = first & ~LANES | 0x00800080;
  for (let k = 0; k < count; k++, rb = rb + stepRb | 0, ga = ga + stepGa | 0) {
    BASE[k & KNOT - 1] = rb >>> 8 & LANES | ga & ~LANES;
  }
}

/** Multiplies the span by detail. `strength` scales the surface's alpha, in 256ths. */
function addDetail(
  tile: GreyTile,
  level: number,
  scale: number,
  strength: number,
  count: number,
): void {
  const { texels } = tile, start = tile.offsets[level];
  const bits = tile.bits - level, last = (1 << bits) - 1, shift = level + 8;
  const centre = 128 << shift;
  const stepS = Math.imul(DETAIL[2], scale), stepT = Math.imul(DETAIL[3], scale);
  let s = Math.imul(DETAIL[0], scale) - centre | 0, t = Math.imul(DETAIL[1], scale) - centre | 0;
  for (let k = 0; k < count; k++, s = s + stepS | 0, t = t + stepT | 0) {
    const x = s >> shift, y = t >> shift;
    const four = texels[start + ((y >> 8 & last) << bits | x >> 8 & last) | 0];
    const base = BASE[k & KNOT - 1];
    const swing = Math.imul(filterGrey(four, x & 255, y & 255) - 128, strength);
    const gain = 128 + (Math.imul(swing, base >>> 24) >> 16) | 0;
    // Each channel gets nine bits, and the ninth saturates the other eight.
    let rb = Math.imul(base & LANES, gain) >>> 7 & 0x01ff01ff;
    const over = rb & 0x01000100;
    rb = (rb | over - (over >> 8)) & LANES;
    const green = Math.min(Math.imul(base & 0xff00, gain) >> 7, 0xff00) & 0xff00;
    BASE[k & KNOT - 1] = rb | green | base & OPAQUE;
  }
}

function addTexture(texture: ColourMap, level: number, count: number): void {
  for (let k = 0, s = DETAIL[0], t = DETAIL[1]; k < count; k++) {
    BASE[k] = multiply(BASE[k], sampleColour(texture, level, s >> 8, t >> 8));
    s = s + DETAIL[2] | 0;
    t = t + DETAIL[3] | 0;
  }
}

function writeFogged(
  pixels: Int32Array,
  at: number,
  count: number,
  haze: number,
  fog: number,
): void {
  const clear = 256 - fog;
  const hazeRb = Math.imul(haze & LANES, fog) + 0x00800080 | 0;
  const hazeG = Math.imul(haze & 0xff00, fog) + 0x8000 | 0;
  for (let k = 0; k < count; k++) {
    const base = BASE[k & KNOT - 1];
    pixels[at + k | 0] = (Math.imul(base & LANES, clear) + hazeRb & ~LANES |
          Math.imul(base & 0xff00, clear) + hazeG & 0xff0000) >>> 8 | OPAQUE;
  }
}

/** Which way the rock at a sample is textured: 0 from above, 1 along y, 2 along x. */
function cliffAxis({ world }: Shot, i: number, j: number): number {
  const { width, height, zScale } = world.terrain, { relief, extent } = world;
  const at = Math.max(0, Math.min(j, height - 2)) * width + Math.max(0, Math.min(i, width - 2));
  const falling = relief[at + width + 1] - relief[at], rising = relief[at + 1] - relief[at + width];
  const east = Math.abs(falling + rising) / extent.dx,
    south = Math.abs(falling - rising) / extent.dy;
  return (east > south ? east : south) * zScale < 1.4 ? 0 : east > south ? 1 : 2;
}

export function shadeGround(shot: Shot, y: number, from: number, to: number): void {
  const { world, lens, air, target, pixels } = shot, { surface } = shot.lighting;
  const { depth, pitch } = target, { extent, texture, options } = world;
  const { eyeX, eyeY, eyeZ, rayZ, stepX, stepY, mirrored } = lens;
  const rich = options.quality !== "plain";
  const perU = surface.width * 256 / extent.sizeX, perV = surface.height * 256 / extent.sizeY;
  const texelsPerUnit = (perU + perV) / 512, perPixel = 1 / lens.focalY;
  const detailPerUnit = (texture ? texture.width : 1 << world.ground.bits) / world.tileSize;
  const fadesAtEdge = rich && options.fog === undefined && !shot.view.block &&
    shot.view.water === null;
  const row = y * pitch - target.left, out = y * shot.pitch + shot.origin;
  const above = y > target.top ? pitch : -pitch, below = y + 1 < target.bottom ? pitch : -pitch;
  const measuresSlant = !mirrored && target.bottom > 1;
  SPAN[EYE_U] = eyeX * perU;
  SPAN[EYE_V] = eyeY * perV;
  SPAN[STEP_U] = stepX * perU;
  SPAN[STEP_V] = stepY * perV;

  for (let x = from, count = 0; x < to; x += count) {
    const at = row + x, z = depth[at], slack = z * DEPTH_BREAK;
    count = Math.min((x | KNOT - 1) + 1, to) - x;
    while (Math.abs(depth[at + count - 1] - z) > slack) count = count + 1 >> 1;

    const w = 1 / z, lastW = 1 / depth[at + count - 1];
    const rayX = lens.rayX + stepX * x, rayY = lens.rayY + stepY * x;
    const x0 = eyeX + rayX * w, y0 = eyeY + rayY * w;
    const x1 = eyeX + (rayX + stepX * (count - 1)) * lastW;
    const y1 = eyeY + (rayY + stepY * (count - 1)) * lastW;

    // Slanted ground gives a pixel a long footprint; filter by the mean of its length and width.
    let slant = 1.5;
    if (measuresSlant) {
      const up = Math.abs(depth[at - above] - z), down = Math.abs(depth[at + below] - z);
      const stretch = (up < down ? up : down) * w * lens.focalY;
      slant = stretch < 1 ? 1 : stretch > 36 ? 6 : Math.sqrt(stretch);
    }
    const knot = x >> KNOT_BITS;
    const footprint = w * perPixel * slant * LEVEL_DITHER[y * 2 + (y >> 1) + knot & 3];

    const level = levelFor(surface, footprint * texelsPerUnit * 0.8);
    if (count > 2 && (Math.abs(x1 - x0) + Math.abs(y1 - y0)) * texelsPerUnit < 1.5) {
      const first = sampleColour(surface, level, x0 * perU | 0, y0 * perV | 0);
      const last = sampleColour(surface, level, x1 * perU | 0, y1 * perV | 0);
      spreadSurface(first, last, count);
    } else {
      SPAN[RAY_U] = rayX * perU;
      SPAN[RAY_V] = rayY * perV;
      fetchSurface(surface, level, depth, at, count);
    }

    const detailFootprint = footprint * detailPerUnit;
    const detailLevel = levelFor(texture ?? world.ground, detailFootprint);
    if (texture !== null || detailLevel <= LAST_DETAIL_LEVEL) {
      const rocky = BASE[count >> 1] >>> 24 >= ROCK_ALPHA;
      const axis = rocky ? cliffAxis(shot, x0 / extent.dx | 0, y0 / extent.dy | 0) : 0;
      let s0 = x0, t0 = y0, s1 = x1, t1 = y1;
      if (axis !== 0) {
        s0 = axis === 1 ? y0 : x0;
        s1 = axis === 1 ? y1 : x1;
        t0 = -(eyeZ + rayZ * w);
        t1 = -(eyeZ + rayZ * lastW);
      }
      const scale = detailPerUnit * 65536, perStep = count > 1 ? scale / (count - 1) : 0;
      const scaleT = texture ? texture.height / texture.width : 1;
      DETAIL[0] = s0 * scale | 0;
      DETAIL[1] = t0 * scale * scaleT | 0;
      DETAIL[2] = (s1 - s0) * perStep | 0;
      DETAIL[3] = (t1 - t0) * perStep * scaleT | 0;
      if (texture !== null) addTexture(texture, detailLevel, count);
      else {
        const tile = rocky ? world.rock : world.ground;
        // As the first layer blurs, a finer one takes over.
        const finer = rich && detailFootprint < 0.75 ? (0.75 - detailFootprint) * 420 | 0 : 0;
        addDetail(tile, detailLevel, 1, 256 - (finer >> 2), count);
        if (finer > 0) {
          addDetail(tile, levelFor(tile, detailFootprint * FINER), FINER, finer, count);
        }
      }
    }

    const distance = (w + lastW) / 2 * air.rayLength[knot];
    let fog = air.fogAt(distance);
    if (fadesAtEdge && rayZ < 0.02) {
      const inside = Math.min(x0, y0, extent.sizeX - x0, extent.sizeY - y0) / extent.side;
      fog += (1 - fog) * smoothstep(0.08, 0, inside) * smoothstep(0.02, -0.01, rayZ) *
        smoothstep(0.02, 0.25, distance / extent.side);
    }
    writeFogged(pixels, out + x, count, air.haze[knot], fog * 256 + 0.5 | 0);
  }
}
