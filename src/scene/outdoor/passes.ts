import { mix, OPAQUE } from "../../raster/sampling/colour.ts";
import { DepthPass } from "../../raster/visibility/depth_pass.ts";
import { ChunkLookup } from "../chunks/lookup.ts";
import { drawContours } from "../contours.ts";
import { type PassContext, type Passes, resetMirror } from "../pass_context.ts";
import { FIRST_PIECE, GROUND, SKY, WATER } from "../tags.ts";
import { drawTerrain } from "./geometry.ts";
import { GroundShader } from "./ground_shader.ts";
import { shadeSide } from "./side_shader.ts";
import { SkyShader } from "./sky_shader.ts";
import { SnowShader } from "./snow_shader.ts";
import { waterColours, WaterShader } from "./water_shader.ts";
import { drawWater, fillWaterDepth, waterLevel } from "./water_surface.ts";

/** Shades the rows of a picture or of its mirror image, each run by the shader that its stencil tag names. */
class RowShader {
  readonly #context: PassContext;
  readonly #sky: SkyShader;
  readonly #ground: GroundShader;
  readonly #water: WaterShader | null;
  readonly #lookup: ChunkLookup | null;

  constructor(context: PassContext, water: WaterShader | null) {
    this.#context = context;
    this.#sky = new SkyShader(context);
    this.#lookup = context.chunks && new ChunkLookup(context.chunks, context.projection);
    this.#ground = new GroundShader(context, this.#lookup);
    this.#water = water;
  }

  shade(y: number, from: number, to: number): void {
    const context = this.#context,
      { target, projection } = context,
      { contours } = context.view;
    context.atmosphere.traceRow(projection, y, target.left, target.right);
    const row = y * target.pitch - target.left;
    for (let x = from, end = 0; x < to; x = end) {
      end = target.runEnd(row + x, row + to) - row;
      const tag = target.stencil[row + x];
      if (tag === SKY) this.#sky.shade(y, x, end);
      else if (tag === WATER) this.#water!.shade(y, x, end);
      else if (tag !== GROUND && tag < FIRST_PIECE) shadeSide(context, y, x, end, tag);
      else {
        this.#lookup?.choose(tag - FIRST_PIECE);
        this.#ground.shade(y, x, end);
        if (contours && !projection.mirrored) {
          drawContours(context, y, x, end, contours, this.#lookup);
        }
      }
    }
  }
}

/** Under water, everything fades into the water's colour. */
function submerge(context: PassContext, right: number): void {
  const { target, pixels } = context, murk = waterColours(context.lighting.daylight)[1];
  const visibility = context.world.textureSize * 4;
  for (let y = target.top; y < target.bottom; y++) {
    for (let x = target.left; x < right; x++) {
      const nearness = target.depth[y * target.pitch + x - target.left] * visibility;
      const at = y * context.pitch + x + context.origin;
      pixels[at] = mix(pixels[at], murk, 96 + 160 / (1 + nearness) | 0) | OPAQUE;
    }
  }
}

/** The passes of an outdoor frame, for one column of it. */
export class OutdoorPasses implements Passes {
  readonly #main: PassContext;
  readonly #mirror: PassContext;
  readonly #mainPass: DepthPass;
  readonly #mirrorPass: DepthPass;
  readonly #snow: SnowShader = new SnowShader();

  constructor(main: PassContext, mirror: PassContext) {
    this.#main = main;
    this.#mirror = mirror;
    this.#mainPass = new DepthPass(main.target);
    this.#mirrorPass = new DepthPass(mirror.target);
  }

  draw(right: number, samples: number, wantsDepth: boolean): void {
    const main = this.#main, { target, view, projection } = main;
    drawTerrain(main, this.#mainPass, samples);
    if (view.snow) this.#snow.prepare(main);

    let water: WaterShader | null = null;
    const level = waterLevel(main), submerged = projection.eyeZ < level * main.world.terrain.zScale;
    const runs = view.water === null ? [] : drawWater(main, right);
    if (runs.length > 0) {
      this.#drawMirror(runs, view.reflection && !submerged, samples);
      water = new WaterShader(main, this.#mirror, level);
    }

    const rows = new RowShader(main, water);
    for (let y = 0; y < target.bottom; y++) rows.shade(y, target.left, right);
    if (wantsDepth || view.snow || submerged) fillWaterDepth(main, runs);
    if (view.snow) this.#snow.draw(main, right, samples);
    if (submerged && !view.block) submerge(main, right);
  }

  /** Draws the mirror image, half as wide, behind runs of water given as row, start and end. */
  #drawMirror(runs: number[], withTerrain: boolean, samples: number): void {
    const main = this.#main, mirror = this.#mirror;
    const top = runs[0], bottom = runs[runs.length - 3] + 1;
    let left = main.target.right, right = 0;
    for (let at = 0; at < runs.length; at += 3) {
      left = Math.min(left, runs[at + 1] >> 1);
      right = Math.max(right, runs[at + 2] + 1 >> 1);
    }
    mirror.projection.reflect(main.projection, waterLevel(main) * main.world.terrain.zScale);
    resetMirror(mirror, left, right, top, bottom);
    if (withTerrain) drawTerrain(mirror, this.#mirrorPass, samples);
    const rows = new RowShader(mirror, null);
    for (let at = 0; at < runs.length; at += 3) {
      rows.shade(runs[at], runs[at + 1] >> 1, runs[at + 2] + 1 >> 1);
    }
    if (withTerrain && main.view.snow) this.#snow.draw(mirror, right, samples);
  }
}
