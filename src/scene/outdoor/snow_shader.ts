import { clamp, smoothstep } from "../../math/scalar.ts";
import { mix, multiply, OPAQUE, pack } from "../../raster/sampling/colour.ts";
import { levelFor, sampleColour } from "../../raster/sampling/colour_map.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { FLAKE_FIELDS, placeFlakes } from "../snowfall.ts";
import { bilinear } from "../../terrain/terrain.ts";

/** Flakes narrower than this many finished pixels fade out: they would only be noise. */
const FAINTEST = 0.4, CLEAREST = 0.85;
/** Below this many, a flake's arms have blurred together, and it is drawn denser to make up. */
const BLURRED = 6;

/** The flake in hand, on screen. Doubles that cross a call would be boxed; here they aren't. */
const SPRITE = new Float64Array(6);
const LEFT = 0, TOP = 1, WIDTH = 2, HEIGHT = 3, DEPTH = 4, STRENGTH = 5;

/** Blends the flake in hand over whatever is farther away. Its edges may cover part of a pixel. */
function drawSprite(context: PassContext, lastColumn: number, light: number): void {
  const { target, pixels } = context, { depth } = target, { flake } = context.world.snow;
  const left = SPRITE[LEFT], top = SPRITE[TOP], nearness = SPRITE[DEPTH];
  const right = left + SPRITE[WIDTH], bottom = top + SPRITE[HEIGHT];
  const perU = flake.width * 256 / SPRITE[WIDTH], perV = flake.height * 256 / SPRITE[HEIGHT];
  const level = levelFor(flake, perV / 400), textured = context.view.snowTexture;
  const from = Math.max(Math.floor(left), target.left) | 0;
  const to = Math.min(Math.ceil(right), lastColumn) | 0;
  const end = Math.min(Math.ceil(bottom), target.bottom) | 0;
  for (let y = Math.max(Math.floor(top), target.top) | 0; y < end; y++) {
    const rowStrength = (Math.min(y + 1, bottom) - Math.max(y, top)) * SPRITE[STRENGTH];
    const row = y * target.pitch - target.left, out = y * context.pitch + context.origin;
    const v = (y + 0.5 - top) * perV | 0;
    for (let x = from; x < to; x++) {
      if (depth[row + x] >= nearness) continue;
      const texel = textured ? sampleColour(flake, level, (x + 0.5 - left) * perU | 0, v) : -1;
      const cover = (Math.min(x + 1, right) - Math.max(x, left)) * rowStrength;
      const share = Math.min((texel >>> 24) * cover * (256 / 255) + 0.5 | 0, 256);
      if (share > 0) pixels[out + x] = mix(pixels[out + x], multiply(texel, light) | OPAQUE, share);
    }
  }
}

/** Draws one frame's falling snow, into the picture and into its mirror image. */
export class SnowShader {
  #flakes: Float64Array = new Float64Array(0);
  #end: number = 0;

  /** Places the flakes around the real eye, for the mirror image to use too. */
  prepare({ world, projection, view }: PassContext): void {
    const length = world.snow.count * FLAKE_FIELDS;
    if (this.#flakes.length !== length) this.#flakes = new Float64Array(length);
    const water = (view.water ?? -Infinity) * world.terrain.zScale;
    this.#end = placeFlakes(world.snow, projection, view.frame, water, this.#flakes);
  }

  /** Draws over shaded pixels, up to column `right`. A finished pixel is `samples` rows high. */
  draw(context: PassContext, right: number, samples: number): void {
    const { projection, target } = context, { terrain, extent } = context.world;
    const flakes = this.#flakes, end = this.#end;
    const light = mix(pack(...context.lighting.daylight.cloudLit), 0xffffff, 170);
    for (let at = 0; at < end; at += FLAKE_FIELDS) {
      const dx = flakes[at] - projection.eyeX, dy = flakes[at + 1] - projection.eyeY;
      const dz = flakes[at + 2] - projection.eyeZ, size = flakes[at + 3];
      const w = dx * projection.forwardX + dy * projection.forwardY + dz * projection.forwardZ;
      if (!(w > 0)) continue;
      const perX = projection.focalX / w, perY = projection.focalY / w;
      const width = size * perX, height = size * perY;
      const left = projection.centreX + (dx * projection.rightX + dy * projection.rightY) * perX -
        width / 2;
      if (!(left < right && left + width > target.left)) continue;
      const top = projection.centreY -
        (dx * projection.upX + dy * projection.upY + dz * projection.upZ) * perY -
        height / 2;
      if (!(top < target.bottom && top + height > target.top)) continue;

      const i = flakes[at] / extent.dx, j = flakes[at + 1] / extent.dy;
      if (
        context.chunks === null && i >= 0 && j >= 0 && i <= terrain.width - 1 &&
        j <= terrain.height - 1
      ) {
        const ground = bilinear(terrain.heights, terrain.width, terrain.height, i, j);
        if (flakes[at + 2] <= ground * terrain.zScale) continue;
      }

      const seen = height / samples;
      const density = context.view.snowTexture ? 1 + 1.8 * clamp(1 - seen / BLURRED, 0, 1) : 1;
      SPRITE[STRENGTH] = flakes[at + 4] * smoothstep(FAINTEST, CLEAREST, seen) * density;
      if (SPRITE[STRENGTH] === 0) continue;
      SPRITE[LEFT] = left;
      SPRITE[TOP] = top;
      SPRITE[WIDTH] = width;
      SPRITE[HEIGHT] = height;
      SPRITE[DEPTH] = 1 / w;
      drawSprite(context, right, light);
    }
  }
}
