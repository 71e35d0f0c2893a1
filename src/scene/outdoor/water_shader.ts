// Water is its bed, seen through its own colour, under the mirror image. The first two change slowly
// and are worked out at posts along the row. Ripples move the mirror
// up and down only, so columns stay independent.
import { clamp, smoothstep } from "../../math/scalar.ts";
import { encode, mix, pack } from "../../raster/sampling/colour.ts";
import { levelFor, sampleColour } from "../../raster/sampling/colour_map.ts";
import type { Daylight } from "../light/daylight.ts";
import { sampleGreyRun } from "../../raster/sampling/detail_texture.ts";
import { ChunkLookup } from "../chunks/lookup.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { SKY, WATER } from "../tags.ts";
import { bilinear } from "../../terrain/terrain.ts";
import { mirrorRowBits } from "./mirror.ts";
import { waterDistance } from "./water_surface.ts";

const RB = 0x00ff00ff, OPAQUE = 0xff000000 | 0, IS_WATER = WATER;
/** What water gives back of the light on it. */
const DEEP = [0.012, 0.062, 0.088], SHALLOW = [0.05, 0.2, 0.19];
/** The depth at which the bed is lost, and the width of the wave texture, in ground textures. */
const CLEAR_DEPTH = 0.09, WAVE_SIZE = 0.24;
/** The swell is the same texture, this many times larger. */
const SWELL = 0.093;
/** The most that a ripple moves the mirror, as an angle in radians. */
const RIPPLE = 0.014;
/** Waves keep a round sea from mirroring more than this many 256ths, so its horizon shows. */
const MOST_AT_HORIZON = 200;

/** A run is shaded in pieces of this many pixels, which start at a multiple of the longest span. */
const PIECE = 256, LONGEST_SPAN = 32;
/** At each post of the piece: the water without its mirror, and the mirror's share in 256ths. */
const BODY = new Int32Array(256), SHARE = new Int32Array(256);
/** The swell at each post, and the waves at every other pixel. */
const SWELLS = new Int32Array(256), WAVES = new Int32Array(256);
/** Where the post in hand lies in ground space. */
const BED = new Float64Array(2);
const SPARKS = new Int32Array(32);

function litWater(light: Daylight, colour: number[]): number {
  const [red, green, blue] = colour.map((share, channel) =>
    encode(share * (light.ambient[channel] + light.sun[channel] * Math.max(0, light.sunZ)))
  );
  return pack(red, green, blue);
}

/** The water's own colour where it is deep and where it is shallow, packed. */
export function waterColours(light: Daylight): [number, number] {
  return [litWater(light, DEEP), litWater(light, SHALLOW)];
}

/** Shades runs of one frame's water, over the mirror image in `mirror`. */
export class WaterShader {
  readonly #context: PassContext;
  readonly #mirror: PassContext;
  readonly #level: number;
  /** How far the eye is over it, in ground units. */
  readonly #over: number;
  readonly #lookup: ChunkLookup | null;
  /** One over the depth, in height units, at which the bed is lost. */
  readonly #perDepth: number;
  /** The share of that depth which is added to every depth, so that all of the bed is tinted. */
  readonly #leastUnder: number;
  readonly #showsBed: boolean;
  readonly #rich: boolean;
  readonly #deep: number;
  readonly #shallow: number;
  readonly #glint: number;
  /** Where pixel 0 of the row in hand meets the water, the step to the next, and their w. */
  #x: number = 0.5;
  #y: number = 0.5;
  #perX: number = 0.5;
  #perY: number = 0.5;
  #w: number = 0.5;
  /** The ground that one of its pixels covers. */
  #footprint: number = 0.5;

  /** A lake has no bed: the ground is its surface. */
  constructor(context: PassContext, mirror: PassContext, level: number, hasBed: boolean = true) {
    const light = context.lighting.daylight;
    this.#context = context;
    this.#mirror = mirror;
    this.#level = level;
    this.#showsBed = hasBed && !context.view.wireframe;
    this.#over = context.projection.eyeZ - level * context.projection.zScale;
    this.#lookup = context.chunks && new ChunkLookup(context.chunks, context.projection);
    // Where most of a block's relief is under water, all of it shows through, with a tint.
    const { cover: { low, high }, terrain: { zScale }, textureSize } = context.world;
    const sunken = context.view.block ? smoothstep(0.3, 0.5, (level - low) / (high - low || 1)) : 0;
    // Where all of it is, the water above its highest point would only hide it.
    const clearAbove = Math.max(level - high, 0) * sunken, deepest = level - low - clearAbove;
    this.#perDepth = 1 / Math.max(textureSize * CLEAR_DEPTH / zScale, deepest * 2 * sunken);
    this.#leastUnder = 0.26 * sunken * (clearAbove > 0 ? 0.5 : 1) - clearAbove * this.#perDepth;
    this.#rich = context.world.options.quality !== "plain";
    [this.#deep, this.#shallow] = waterColours(light);
    this.#glint = mix(pack(...light.glow), 0xffffff, 150);
  }

  shade(y: number, from: number, to: number): void {
    const { world, projection, atmosphere } = this.#context, steep = Math.abs(projection.rayZ);
    // Waves are laid out as if every ray of the row met the water at the same w, as on a flat world.
    const w = this.#w = waterDistance(projection, this.#over, projection.centreX);
    this.#x = projection.pointX(0, w);
    this.#y = projection.pointY(0, w);
    this.#perX = projection.stepX * w;
    this.#perY = projection.stepY * w;
    this.#footprint = w / projection.focalY * Math.sqrt(1 + 1 / steep);
    // Posts are under a cell apart, but where the view grazes the water little of its body shows.
    const cell = this.#lookup ? projection.frame.cellX : world.extent.dx;
    const cellPixels = Math.min(Math.max(cell * projection.focalX / w, this.#lookup ? 3 : 0), 64);
    const least = projection.large && steep < 0.1 ? 3 : 1;
    const postBits = world.waterTexture
      ? 1
      : clamp(30 - Math.clz32(cellPixels * 1.4), least, atmosphere.bits);

    for (let start = from, end = 0; start < to; start = end) {
      end = Math.min((start & -LONGEST_SPAN) + PIECE, to);
      const first = start >> postBits << postBits, posts = (end - 1 - first >> postBits) + 2;
      this.#makeWaves(first, end, postBits, posts);
      this.#fillPosts(first, postBits, posts);
      this.#blend(y, first, start, end, postBits);
      if (this.#rich) this.#glitter(y, first, start, end);
    }
  }

  #makeWaves(first: number, end: number, postBits: number, posts: number): void {
    const { world: { waves, textureSize }, view } = this.#context;
    const scale = (65536 << waves.bits) / (textureSize * WAVE_SIZE), flow = view.frame * 16000;
    const texels = this.#footprint * scale / 65536;
    const x = this.#x * scale, y = this.#y * scale;
    const perX = this.#perX * scale, perY = this.#perY * scale;
    // Steps are whole at the level sampled, so a wave's place doesn't depend on where a run starts.
    let level = levelFor(waves, texels * 1.4);
    let stepS = perX * 2 & -1 << level, stepT = perY * 2 & -1 << level;
    let s = (x + flow / 2 | 0) + Math.imul(first >> 1, stepS) | 0;
    let t = (y + flow | 0) + Math.imul(first >> 1, stepT) | 0;
    sampleGreyRun(waves, level, s, t, stepS, stepT, WAVES, (end - first >> 1) + 1);

    level = levelFor(waves, texels * SWELL * 2);
    stepS = (perY + perX * 0.4) * SWELL * (1 << postBits) & -1 << level;
    stepT = (perX - perY * 0.4) * SWELL * (1 << postBits) & -1 << level;
    s = ((y + x * 0.4) * SWELL - flow * 0.12 | 0) + Math.imul(first >> postBits, stepS) | 0;
    t = ((x - y * 0.4) * SWELL | 0) + Math.imul(first >> postBits, stepT) | 0;
    sampleGreyRun(waves, level, s, t, stepS, stepT, SWELLS, posts);
  }

  #fillPosts(first: number, postBits: number, posts: number): void {
    const { world, projection, atmosphere, view } = this.#context,
      { terrain, extent, waterTexture } = world;
    const { heights, width, height } = terrain, perI = 1 / extent.dx, perJ = 1 / extent.dy;
    const perDepth = this.#perDepth, steep = Math.abs(projection.rayZ);
    const curved = projection.curvature > 0, lookup = this.#lookup;
    const most = !view.reflection || waterTexture ? 128 : curved ? MOST_AT_HORIZON : 256;
    let knot = -1, fog = 0, deep = 0, reflect = 0;
    for (let post = 0; post < posts; post++) {
      const x = first + (post << postBits);
      if (x >> atmosphere.bits !== knot) {
        knot = x >> atmosphere.bits;
        const w = curved ? waterDistance(projection, this.#over, knot << atmosphere.bits) : this.#w;
        fog = atmosphere.fogAt(w * atmosphere.rayLength[knot]) * 256 + 0.5 | 0;
        deep = mix(this.#deep, atmosphere.haze[knot], fog);
        const grazing = 1 - steep / atmosphere.rayLength[knot], cubed = grazing * grazing * grazing;
        reflect = Math.min(this.#rich ? 26 + 230 * cubed | 0 : 128, most);
        // Fog is whole in the mirror too, so the water can meet the sky without a seam.
        reflect += (256 - reflect) * fog >> 8;
      }
      BODY[post] = waterTexture ? mix(this.#texel(x), atmosphere.haze[knot], fog) : deep;
      SHARE[post] = reflect;
      if (!this.#showsBed) continue;
      const w = curved ? waterDistance(projection, this.#over, x) : this.#w;
      let bed = NaN;
      if (lookup === null) {
        BED[0] = curved ? projection.pointX(x, w) : this.#x + this.#perX * x;
        BED[1] = curved ? projection.pointY(x, w) : this.#y + this.#perY * x;
        const i = BED[0] * perI, j = BED[1] * perJ;
        const onMap = view.block || (i >= 0 && j >= 0 && i <= width - 1 && j <= height - 1);
        if (onMap) bed = bilinear(heights, width, height, i, j);
      } else if (lookup.find(x, w, this.#level)) bed = lookup.height();
      const under = (this.#level - bed) * perDepth;
      // Open sea is stored as ground exactly at the level, and counts as deep.
      const murky = (under > 0 ? under : 0) + this.#leastUnder;
      if (murky < 1 && (under > 0 || under < 0)) this.#showBed(post, x, murky * 256 | 0, fog);
    }
  }

  /** The user's texture under pixel x. */
  #texel(x: number): number {
    const { world, view } = this.#context, texture = world.waterTexture!;
    const s = (this.#x + this.#perX * x) / world.textureSize + view.frame * 0.0004;
    const t = (this.#y + this.#perY * x) / world.textureSize;
    const level = levelFor(texture, this.#footprint / world.textureSize * texture.width);
    return sampleColour(texture, level, s * texture.width * 256 | 0, t * texture.height * 256 | 0);
  }

  /** The colour of a single grid at `BED`. */
  #bedColour(): number {
    const { world: { extent }, lighting: { surface, fine } } = this.#context;
    const perU = surface.width * 256 / extent.sizeX, perV = surface.height * 256 / extent.sizeY;
    const level = Math.max(levelFor(surface, this.#footprint * perU / 256), fine ? 1 : 0);
    return sampleColour(surface, level, BED[0] * perU | 0, BED[1] * perV | 0);
  }

  /** Lets the bed through a post where the water has `under` 256ths of the depth that hides it. */
  #showBed(post: number, x: number, under: number, fog: number): void {
    const { atmosphere } = this.#context,
      bed = this.#lookup?.colour(this.#footprint) ?? this.#bedColour();
    const murk = under * (512 - under) >> 8;
    const wet = mix(bed, this.#shallow, 36 + (murk * 220 >> 8));
    BODY[post] = mix(
      mix(wet, atmosphere.haze[x >> atmosphere.bits], fog),
      BODY[post],
      murk * under >> 8,
    );
  }

  /** Writes pixels `from ≤ x < to`. Odd pixels are the mean of their neighbours within a span. */
  #blend(y: number, first: number, from: number, to: number, postBits: number): void {
    const context = this.#context, mirror = this.#mirror, { projection, pixels, target } = context;
    const { stencil } = target, images = mirror.pixels, bits = mirrorRowBits(context) | 0;
    const pitch = target.pitch | 0, mirrorPitch = mirror.pitch | 0, start = from | 0, end = to | 0;
    const out = y * context.pitch + context.origin | 0, origin = mirror.origin | 0;
    const left = target.left | 0;
    // No wave reaches more than 256 from the mean, so this keeps them within the picture.
    const room = Math.min(y, target.bottom - 1 - y);
    const reach = Math.min(RIPPLE, Math.abs(projection.rayZ) * 0.11) * projection.usualFocal * 2;
    const sway = this.#rich ? Math.min(reach, room) * 16 | 0 : 0;
    const shift = 9 - postBits | 0;
    let before = 0;
    for (let x = start & -2; x < end;) {
      const post = x - first >> postBits, near = BODY[post & 255], far = BODY[post + 1 & 255];
      const share = SHARE[post & 255];
      // Waves tilt toward the eye and away, which weakens and strengthens the mirror.
      const swing = 256 - share >> 3, weight = 256 - share - swing | 0;
      const skipped = (x - first & (1 << postBits) - 1) >> 1;
      const stepRb = (far & RB) - (near & RB) << shift;
      const stepGreen = (far >> 8 & 255) - (near >> 8 & 255) << shift;
      const stepSwell = SWELLS[post + 1 & 255] - SWELLS[post & 255] << shift;
      let rb = ((near & RB) << 8) + Math.imul(stepRb, skipped) | 0;
      let green = (near & 0xff00) + Math.imul(stepGreen, skipped) | 0;
      let swell = (SWELLS[post & 255] - 256 << 8) + Math.imul(stepSwell, skipped) | 0;
      for (
        const stop = Math.min(first + (post + 1 << postBits) | 0, end);
        x < stop;
        x = x + 2 | 0
      ) {
        const slot = x - first >> 1 & 255, wave = WAVES[slot] = WAVES[slot] + (swell >> 8) | 0;
        let row = y + (Math.imul(wave, sway) + 2048 >> 12) | 0;
        if (stencil[Math.imul(row, pitch) + x - left | 0] !== IS_WATER) row = y;
        const column = origin + (x >> 1) | 0;
        const upper = images[Math.imul(row >> bits, mirrorPitch) + column | 0];
        const lower = images[Math.imul(row + bits >> bits, mirrorPitch) + column | 0];
        const image = (upper | lower) - ((upper ^ lower) >> 1 & 0x7f7f7f) | 0;
        const shown = Math.max(share + (Math.imul(wave, swing) >> 8) | 0, 0);
        const colour = Math.imul(rb >> 8 & RB, weight) + Math.imul(image & RB, shown) >> 8 & RB |
          Math.imul(green >> 8, weight) + Math.imul(image >> 8 & 255, shown) & 0xff00 | OPAQUE;
        if (x > start && (x & LONGEST_SPAN - 1) !== 0) {
          pixels[out + x - 1 | 0] = (before | colour) - ((before ^ colour) >> 1 & 0x7f7f7f) | 0;
        } else if (x > start) pixels[out + x - 1 | 0] = before;
        if (x >= start) pixels[out + x | 0] = colour;
        before = colour;
        rb = rb + stepRb | 0;
        green = green + stepGreen | 0;
        swell = swell + stepSwell | 0;
      }
    }
    if ((end & 1) === 0) pixels[out + end - 1] = before;
  }

  /** Sparks on the waves that are tilted to throw the sun at the eye. */
  #glitter(y: number, first: number, from: number, to: number): void {
    const context = this.#context,
      { projection, atmosphere, pixels } = context,
      { sunX, sunY, sunZ } = context.lighting.daylight;
    const { stencil, pitch, left } = this.#mirror.target, out = y * context.pitch + context.origin;
    if (sunZ <= 0) return;
    const bits = mirrorRowBits(context), row = (y + bits >> bits) * pitch - left;
    // Sparks are fine noise, scaled by whole octaves to stay a few pixels wide at any distance.
    const perPixel = this.#w / projection.focalX / context.world.textureSize;
    const scale = (1 << Math.clz32(Math.min(perPixel * (1 << 24), 1 << 30))) * 128 /
      context.world.textureSize;
    const flow = context.view.frame * 9000,
      stepS = this.#perX * scale | 0,
      stepT = this.#perY * scale | 0;
    const s = this.#x * scale + flow | 0, t = this.#y * scale + flow | 0;
    const chance = (knot: number): number => {
      const x = knot << atmosphere.bits, inverse = 1 / atmosphere.rayLength[knot];
      const tiltX = sunX - projection.rayXAt(x) * inverse;
      const tiltY = sunY - projection.rayYAt(x) * inverse;
      const tiltZ = sunZ - projection.rayZ * inverse;
      const tilt = (tiltX * tiltX + tiltY * tiltY) / (tiltZ * tiltZ + 0.02);
      const near = 1 - tilt / 0.12;
      return near > 0 ? near * near * 256 | 0 : 0;
    };
    for (
      let knot = from >> atmosphere.bits, far = chance(knot);
      knot << atmosphere.bits < to;
      knot++
    ) {
      const near = far, start = knot << atmosphere.bits;
      far = chance(knot + 1);
      if (near + far === 0) continue;
      sampleGreyRun(
        context.world.ground,
        0,
        s + Math.imul(start, stepS) | 0,
        t + Math.imul(start, stepT) | 0,
        stepS,
        stepT,
        SPARKS,
        1 << atmosphere.bits,
      );
      for (
        let x = Math.max(start, from), end = Math.min(knot + 1 << atmosphere.bits, to);
        x < end;
        x++
      ) {
        const glitter = near + ((far - near) * (x - start) >> atmosphere.bits);
        const tilted = SPARKS[x - start] + (WAVES[x - first >> 1] >> 1) + (glitter * 70 >> 8) - 222;
        const spark = (Math.max(tilted, 0) * glitter >> 5) + (glitter * glitter >> 11);
        // Only where the mirror shows open sky can the sun be reached.
        if (spark <= 0 || stencil[row + (x >> 1)] !== SKY) continue;
        pixels[out + x] = mix(pixels[out + x], this.#glint, Math.min(spark, 256)) | OPAQUE;
      }
    }
  }
}
