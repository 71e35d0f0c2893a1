// The ground of `--quality best`. Its surface is baked without light, so the usual shader gives each
// sample's own colour, with all of its layers and detail. This lights that colour, in linear light.
import type { Rgb } from "../../core/grid.ts";
import { length, smoothstep } from "../../math/scalar.ts";
import { encode, mix, OPAQUE, TO_LINEAR } from "../../raster/sampling/colour.ts";
import { lakeLevel } from "../../terrain/lakes.ts";
import { Atmosphere } from "../light/atmosphere.ts";
import { rollOff, slopeGain } from "../bake/surface.ts";
import { ChunkLookup } from "../chunks/lookup.ts";
import { isNatural } from "../light/lighting.ts";
import { GroundShader } from "../outdoor/ground/ground_shader.ts";
import type { PassContext } from "../pass/pass_context.ts";
import { FIRST_PIECE, GROUND, MASKED, WATER } from "../tags.ts";
import type { Relief } from "./relief.ts";
import { LightTracer } from "./tracer.ts";

/** A level of the relief is used until a sample spans this many of its cells: for slopes, and for the sky. */
const SLOPE_CELLS = 1.4, SKY_CELLS = 0.5;
/** Over the last part of that range it gives way to the next. */
const BLEND_FROM = 0.78;
/** Data is lit by a warm sun and a cool sky that add up to white, so level ground keeps its colour. */
const DATA_SKY: Rgb = [0.27, 0.33, 0.45];
/** Its sun is never taken to be lower than this sine. */
const LEAST_SUN = 0.35;
/** The sky is this much brighter on the sun's side, which keeps the shape of ground in shadow. */
const SUNWARD_SKY = 0.45;
/** An eye sees into natural shade, so there the sky counts for this much more. */
const SHADE_LIFT = 1.3;
/** Natural ground throws light back more than once. Data must not be muddied, and gets less. */
const BOUNCE = 1.3, DATA_BOUNCE = 0.6;
/** Dark cover has a sheen that mirrors this much of the sky, and turns shade blue. */
const SHEEN: Rgb = [0.011, 0.018, 0.026];
/** The share of water's brightness that a shadow takes away, seen from above. */
const WATER_SHADE = 0.3;

const POINT = new Float64Array(2);

/** Follows the point of the map that one sample shows, and the level of the relief that suits it. */
class Probe {
  readonly tracer: LightTracer;
  col: number = 0.5;
  row: number = 0.5;
  distance: number = 0.5;
  /** Set by `choose`: the level, and the share that the next one has. */
  level: number = 0;
  blend: number = 0.5;
  readonly #context: PassContext;
  readonly #finest: number;
  /** The width of the sample, and the least that the frame's chunks allow, in the finest cells. */
  #width: number = 0.5;
  #least: number = 0.5;

  constructor(context: PassContext, relief: Relief) {
    const { world: { terrain }, projection: { frame }, lighting: { daylight, look } } = context;
    // An exaggeration that was only guessed stretches the shape, but not the light.
    const zScale = terrain.zScale / terrain.exaggeration * (look.exaggerate ?? 1);
    const { cellX, cellY } = frame;
    this.tracer = new LightTracer(relief, { ...daylight, cellX, cellY, zScale });
    this.#context = context;
    this.#finest = relief.levels[0].stride;
  }

  /** Moves to sample x of the chosen row, at w. */
  locate(x: number, w: number): void {
    const { projection, chunks } = this.#context, { frame, rayZ } = projection;
    const east = projection.rayXAt(x), south = projection.rayYAt(x);
    const ray = Math.sqrt(east * east + south * south + rayZ * rayZ);
    POINT[0] = east * w;
    POINT[1] = south * w;
    frame.toCells(POINT);
    this.col = projection.eyeCol + POINT[0];
    this.row = projection.eyeRow + POINT[1];
    this.distance = w * ray;
    const slant = Math.max(Math.abs(rayZ) / ray, 0.5);
    this.#width = w / projection.focalY / Math.sqrt(frame.cellX * frame.cellY * slant) /
      this.#finest;
    this.#least = chunks ? this.distance / chunks.reach / this.#finest : 0;
  }

  /** Takes the finest level of which the sample spans no more than so many `cells`. */
  choose(cells: number): void {
    let share = Math.max(this.#width / cells, this.#least), level = 0;
    for (; share >= 1; share /= 2) level++;
    this.level = level;
    this.blend = share > BLEND_FROM ? smoothstep(BLEND_FROM, 1, share) : 0;
  }

  /** The level to read for the chosen one (0) or the next (1). */
  levelAt(next: number): number {
    return this.tracer.levelAt(this.level + next, this.col, this.row);
  }
}

/** Brightens a data colour towards white, instead of letting one channel clip before the others. */
function exposed(colour: number, light: number): number {
  if (light <= 1) return colour * light;
  const extra = colour * (light - 1) * 0.85, room = 1 - colour;
  return colour + extra * room / (extra + room + 1e-9);
}

export class LitGround {
  readonly #context: PassContext;
  readonly #lookup: ChunkLookup | null;
  readonly #clearAir: Atmosphere = new Atmosphere();
  readonly #albedo: GroundShader;
  readonly #probe: Probe;
  readonly #natural: boolean;
  readonly #sun: Rgb;
  readonly #sky: Rgb;
  readonly #gain: number;
  /** At the sample in hand: sunlight, skylight, and sunlight that falls on the ground around it. */
  #direct: number = 0.5;
  #diffuse: number = 0.5;
  #bounce: number = 0.5;

  constructor(context: PassContext, lookup: ChunkLookup | null, relief: Relief, samples: number) {
    const { world, projection, lighting: { daylight, look } } = context;
    const view = { ...context.view, fog: "off" as const };
    this.#clearAir.prepare(world, daylight, view, projection, 2 * Math.ceil(context.target.right));
    this.#albedo = new GroundShader(
      { ...context, view, atmosphere: this.#clearAir },
      lookup,
      samples,
    );
    this.#context = context;
    this.#lookup = lookup;
    this.#probe = new Probe(context, relief);
    this.#natural = isNatural(world, look) && look.palette === "natural" &&
      !(world.drape ?? world.viewshed ?? look.slopeClasses);
    const strength = daylight.risen / Math.max(daylight.sunZ, LEAST_SUN);
    const [red, green, blue] = DATA_SKY.map((sky: number): number => (1 - sky) * strength);
    this.#sun = this.#natural ? daylight.sun : [red, green, blue];
    this.#sky = this.#natural ? daylight.ambient : DATA_SKY;
    this.#gain = look.exaggerate === null ? world.cover.shading : 1;
  }

  shade(y: number, from: number, to: number): void {
    const context = this.#context, { projection, atmosphere, target, pixels, view } = context;
    const probe = this.#probe, sun = this.#sun, sky = this.#sky;
    const row = y * target.pitch - target.left, out = y * context.pitch + context.origin;
    const submerged = view.water !== null && view.camera.alt < view.water;
    this.#clearAir.traceRow(projection, y, target.left, target.right);
    this.#albedo.shade(y, from, to);
    for (let x = from; x < to; x++) {
      const w = 1 / target.depth[row + x], { curvature } = projection;
      let colour = pixels[out + x];
      probe.locate(x, w);
      const { distance } = probe, z = projection.pointZ(w) + curvature * distance * distance;
      // Ground under water was baked with its light, for the water's shader to show.
      if (!submerged || z > view.water! * projection.zScale) {
        this.#trace();
        const direct = this.#direct, diffuse = this.#diffuse;
        let lit = 0;
        for (let channel = 0; channel < 3; channel++) {
          const albedo = TO_LINEAR[colour >> 8 * channel & 255];
          // The ground around is taken to have the same colour.
          const light = sun[channel] * (direct + this.#bounce * albedo) + sky[channel] * diffuse;
          const sheen = sky[channel] * SHEEN[channel] * diffuse / (1 + 6 * direct);
          lit |= encode(this.#natural ? rollOff(albedo * light + sheen) : exposed(albedo, light)) <<
            8 * channel;
        }
        colour = lit;
      }
      let thickness = atmosphere.fogOver(distance, z);
      if (this.#lookup) thickness += (1 - thickness) * atmosphere.endFade(distance);
      const fog = thickness * 256 + 0.5 | 0;
      pixels[out + x] = mix(colour, atmosphere.hazeOf(x >> atmosphere.bits, fog), fog) | OPAQUE;
    }
  }

  #trace(): void {
    const probe = this.#probe, { tracer, col, row } = probe;
    const { sunX, sunY, sunZ } = this.#context.lighting.daylight;
    let direct = 0, diffuse = 0, open = 0, bounce = 0;
    probe.choose(SLOPE_CELLS);
    for (let next = 0; next < (probe.blend > 0 ? 2 : 1); next++) {
      const level = probe.levelAt(next), weight = next ? probe.blend : 1 - probe.blend;
      tracer.measure(level, col, row);
      const gain = this.#gain > 1 ? slopeGain(length(tracer.east, tracer.south), this.#gain) : 1;
      const east = tracer.east * gain, south = tracer.south * gain;
      const upright = 1 / Math.sqrt(1 + east * east + south * south);
      const sunward = -(east * sunX + south * sunY) * upright, facing = sunZ * upright + sunward;
      diffuse += weight * (0.5 + 0.5 * upright) * (1 + SUNWARD_SKY * sunward);
      if (facing <= 0) continue;
      direct += weight * facing * tracer.sunAt(level, col, row, tracer.heightAt(level, col, row));
    }
    probe.choose(SKY_CELLS);
    for (let next = 0; next < (probe.blend > 0 ? 2 : 1); next++) {
      const weight = next ? probe.blend : 1 - probe.blend;
      tracer.gather(probe.levelAt(next), col, row);
      open += weight * tracer.sky;
      bounce += weight * tracer.bounce;
    }
    // A real sky is brightest near the horizon, which is the part that a valley loses.
    const lost = (1 - open) * this.#gain;
    this.#direct = direct;
    this.#diffuse = this.#natural
      ? diffuse * SHADE_LIFT / (1 + 1.5 * lost) / (1 + 1.3 * direct)
      : diffuse / (1 + 4 * lost);
    this.#bounce = bounce * (this.#natural ? BOUNCE : DATA_BOUNCE);
  }
}

/** Lays the land's shadows on a strip's water, whose depth must have been written. */
export function shadeWater(context: PassContext, relief: Relief, right: number): void {
  const { projection, atmosphere, target, pixels, view, lighting: { daylight } } = context;
  const probe = new Probe(context, relief), { tracer } = probe, { terrain, extent } = context.world;
  const lookup = context.chunks && new ChunkLookup(context.chunks, projection);
  // A lake has the tag of its ground.
  const isLake = (tag: number, x: number, w: number): boolean => {
    if (!terrain.lakes || tag === MASKED || tag !== GROUND && tag < FIRST_PIECE) return false;
    lookup?.choose(tag - FIRST_PIECE);
    lookup?.locate(x, w);
    const i = lookup ? lookup.sampleI(lookup.mesh) : projection.pointX(x, w) / extent.dx;
    const j = lookup ? lookup.sampleJ(lookup.mesh) : projection.pointY(x, w) / extent.dy;
    return !Number.isNaN(lakeLevel(lookup?.mesh.terrain ?? terrain, i, j));
  };
  for (let y = 0; y < target.bottom; y++) {
    const row = y * target.pitch - target.left, out = y * context.pitch + context.origin;
    projection.chooseRow(y);
    for (let x = target.left; x < right; x++) {
      const tag = target.stencil[row + x], w = 1 / target.depth[row + x];
      if (tag !== WATER && !isLake(tag, x, w)) continue;
      probe.locate(x, w);
      // At a grazing angle water is all mirror, and a mirror takes no shadow.
      const body = Math.min(-projection.rayZ * w / probe.distance * 2, 1) * daylight.risen *
        (1 - atmosphere.fogAt(probe.distance));
      if (!(body > 0.02)) continue;
      probe.choose(SLOPE_CELLS);
      const level = probe.levelAt(0), ground = tracer.heightAt(level, probe.col, probe.row);
      const surface = view.water === null || ground > view.water ? ground : view.water;
      const shade = 1 - tracer.sunAt(level, probe.col, probe.row, surface);
      pixels[out + x] = mix(pixels[out + x], 0, 256 * WATER_SHADE * body * shade | 0) | OPAQUE;
    }
  }
}
