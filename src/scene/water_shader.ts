// Water is its bed, seen through its own colour, under the mirror image. It is worked out at every
// other pixel, like the mirror. Ripples move the mirror up and down only, so columns stay independent.
import { clamp } from "../math/scalar.ts";
import { KNOT, KNOT_BITS } from "./air.ts";
import { encode, mean, mix, OPAQUE, pack } from "./colour.ts";
import { levelFor, sampleColour } from "./colour_map.ts";
import type { Daylight } from "./daylight.ts";
import { sampleGrey } from "./grey_tile.ts";
import type { Shot } from "./shot.ts";
import { WATER } from "./tags.ts";
import { bilinear } from "./terrain.ts";

/** What deep water gives back of the light on it. */
const DEEP = [0.012, 0.062, 0.088], SHALLOW = [0.05, 0.2, 0.19];
/** The depth at which the bed is lost, and the width of the wave texture, in ground textures. */
const CLEAR_DEPTH = 0.07, WAVE_TILE = 0.55;
/** The most that a ripple moves the mirror, as an angle in radians. */
const RIPPLE = 0.012;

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
  readonly #mirror: Shot;
  readonly #level: number;
  readonly #deep: number;
  readonly #shallow: number;
  readonly #glint: number;

  constructor(mirror: Shot, level: number) {
    const light = mirror.lighting.daylight;
    this.#mirror = mirror;
    this.#level = level;
    [this.#deep, this.#shallow] = waterColours(light);
    this.#glint = mix(pack(...light.glow), 0xffffff, 150);
  }

  shade(shot: Shot, y: number, from: number, to: number): void {
    const { world, lens, air, view, pixels, target } = shot, mirror = this.#mirror;
    const { terrain, extent, waves, waterTexture, tileSize } = world;
    const { surface, daylight } = shot.lighting, { stencil } = target;
    const { stepX, stepY, rayZ } = lens;
    const rich = world.options.quality !== "plain", level = this.#level;
    const mirrored = mirror.pixels, deep = this.#deep, shallow = this.#shallow;

    // Every ray of a row meets the water at the same w.
    const w = (level * terrain.zScale - lens.eyeZ) / rayZ;
    const x0 = lens.eyeX + lens.rayX * w, y0 = lens.eyeY + lens.rayY * w;
    const perX = stepX * w, perY = stepY * w;
    const footprint = w / lens.focalY * Math.sqrt(1 + 1 / Math.abs(rayZ));
    const perWave = (256 << waves.bits) / (tileSize * WAVE_TILE);
    const waveLevel = levelFor(waves, footprint * perWave / 256 * 1.4);
    const swellLevel = levelFor(waves, footprint * perWave / 256 * 0.27);
    const flow = view.frame * 26 | 0;
    const sway = rich ? Math.min(RIPPLE, Math.abs(rayZ) * 0.11) * lens.focalY * 2 | 0 : 0;
    const perU = surface.width * 256 / extent.sizeX, perV = surface.height * 256 / extent.sizeY;
    const bedLevel = levelFor(surface, footprint * perU / 256);
    const perDepth = terrain.zScale / (tileSize * CLEAR_DEPTH);
    const perTexel = waterTexture ? waterTexture.width * 256 / tileSize : 0;
    const textureLevel = waterTexture ? levelFor(waterTexture, footprint * perTexel / 256) : 0;

    const out = y * shot.pitch + shot.origin, row = y * target.pitch - target.left;
    const mirrorRow = y * mirror.pitch + mirror.origin;
    const mostUp = target.top - y, mostDown = target.bottom - 2 - y;
    let knot = -1, fog = 0, haze = 0, foggedDeep = 0, reflect = 0, glitter = 0, shoal = false;
    let before = 0;
    const first = from & -2;
    for (let x = first; x <= to; x += 2) {
      if (x >> KNOT_BITS !== knot) {
        knot = x >> KNOT_BITS;
        const size = air.rayLength[knot], middle = (knot << KNOT_BITS) + KNOT / 2;
        fog = air.fogAt(w * size) * 256 + 0.5 | 0;
        haze = air.haze[knot];
        foggedDeep = mix(deep, haze, fog);
        const grazing = 1 - Math.abs(rayZ) / size, squared = grazing * grazing;
        reflect = (rich ? 0.1 + 0.9 * squared * squared * (0.4 + 0.6 * grazing) : 0.5) * 256 | 0;
        if (!view.reflection || waterTexture !== null) reflect = Math.min(reflect, 128);
        // The tilt that a wave would need to throw the sun at the eye.
        const tiltX = daylight.sunX - (lens.rayX + stepX * middle) / size;
        const tiltY = daylight.sunY - (lens.rayY + stepY * middle) / size;
        const tiltZ = daylight.sunZ - rayZ / size;
        const tilt = (tiltX * tiltX + tiltY * tiltY) / (tiltZ * tiltZ + 0.02);
        glitter = rich && daylight.sunZ > 0 && tilt < 0.16 ? (0.16 - tilt) * 1600 | 0 : 0;
        shoal = false;
        for (let end = -KNOT / 2; end <= KNOT / 2; end += KNOT / 2) {
          const under = this.#depthAt(shot, x0 + perX * (middle + end), y0 + perY * (middle + end));
          shoal ||= under * perDepth < 1.3;
        }
      }
      const groundX = x0 + perX * x, groundY = y0 + perY * x;
      const u = groundX * perWave | 0, v = groundY * perWave | 0;
      let wave = sampleGrey(waves, waveLevel, u + (flow >> 1) | 0, v + flow | 0) - 128;
      if (rich) {
        const swellU = (groundY + groundX * 0.4) * perWave * 0.21 - flow * 0.3 | 0;
        const swellV = (groundX - groundY * 0.4) * perWave * 0.21 | 0;
        wave += sampleGrey(waves, swellLevel, swellU, swellV) - 128;
      }

      let body = foggedDeep, share = reflect + (Math.imul(wave, 256 - reflect) >> 11) | 0;
      if (waterTexture !== null) {
        const s = groundX * perTexel + flow | 0;
        const t = groundY * perTexel * waterTexture.height / waterTexture.width | 0;
        body = mix(sampleColour(waterTexture, textureLevel, s, t), haze, fog);
      }
      if (shoal) {
        const under = clamp(this.#depthAt(shot, groundX, groundY) * perDepth, 0, 1);
        if (under < 1) {
          const bedU = groundX * perU + wave * under * 0.5 | 0;
          const bed = sampleColour(surface, bedLevel, bedU, groundY * perV | 0);
          const wet = mix(bed, shallow, 24 + under * (2 - under) * 232 | 0);
          body = mix(
            mix(wet, haze, fog),
            body,
            under * (waterTexture ? 2 - under : under) * 256 | 0,
          );
          // The mirror thins out over the last of the shallows, where they are wide enough to see.
          const edge = under * 10 + footprint * perDepth / terrain.zScale;
          if (edge < 1) share = share * (0.25 + 0.75 * edge) | 0;
        }
      }

      let image = mirrored[mirrorRow + (x >> 1)];
      const shift = Math.imul(wave, sway), rows = shift >> 8;
      if (sway > 0 && rows >= mostUp && rows <= mostDown) {
        const seen = row + Math.imul(rows, target.pitch) + x | 0;
        if (stencil[seen] === WATER && stencil[seen + target.pitch] === WATER) {
          const at = mirrorRow + Math.imul(rows, mirror.pitch) + (x >> 1) | 0;
          image = mix(mirrored[at], mirrored[at + mirror.pitch], shift & 255);
        }
      }
      let colour = mix(body, image, Math.max(0, Math.min(share, 256)));
      if (glitter > 0) {
        // Only where the mirror shows open sky can the sun be reached.
        const spark = Math.imul(wave + (glitter >> 1) - 110, glitter) >> 6;
        const open = mirror.target.stencil[y * mirror.target.pitch + (x >> 1) - mirror.target.left];
        if (spark > 0 && open === 0) colour = mix(colour, this.#glint, Math.min(spark, 256));
      }
      colour |= OPAQUE;
      if (x > from) pixels[out + x - 1] = mean(before, colour);
      if (x >= from && x < to) pixels[out + x] = colour;
      before = colour;
    }
  }

  /** In height units. Open sea is stored as ground exactly at the level, and counts as deep. */
  #depthAt({ world }: Shot, x: number, y: number): number {
    const { terrain, extent } = world;
    if (x < 0 || y < 0 || x > extent.sizeX || y > extent.sizeY) return Infinity;
    const { heights, width, height } = terrain;
    const bed = bilinear(heights, width, height, x / extent.dx, y / extent.dy);
    return this.#level - bed || Infinity;
  }
}
