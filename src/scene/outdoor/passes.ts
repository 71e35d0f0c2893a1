import { mix, OPAQUE } from "../../raster/sampling/colour.ts";
import { DepthPass } from "../../raster/visibility/depth_pass.ts";
import type { PassContext, Passes } from "../pass/pass_context.ts";
import { Forest } from "../trees/forest.ts";
import { drawTerrain } from "./geometry.ts";
import { LakePass } from "./lake_pass.ts";
import { mirrorRowBits, openMirror } from "./mirror.ts";
import { RowShader } from "./row_shader.ts";
import { SnowShader } from "./snow_shader.ts";
import { waterColours, WaterShader } from "./water_shader.ts";
import { drawWater, fillWaterDepth, waterLevel } from "./water_surface.ts";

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
  readonly #forest: Forest;
  readonly #mirrorForest: Forest;
  readonly #lakes: LakePass;
  readonly #snow: SnowShader = new SnowShader();

  constructor(main: PassContext, mirror: PassContext) {
    this.#main = main;
    this.#mirror = mirror;
    this.#lakes = new LakePass(main);
    this.#mainPass = new DepthPass(main.target);
    this.#mirrorPass = new DepthPass(mirror.target);
    this.#forest = new Forest(main);
    this.#mirrorForest = new Forest(mirror);
  }

  draw(right: number, samples: number, wantsDepth: boolean): void {
    const main = this.#main, { view, projection } = main;
    drawTerrain(main, this.#mainPass, samples);
    if (view.snow) this.#snow.prepare(main);

    let water: WaterShader | null = null;
    const level = waterLevel(main), submerged = projection.eyeZ < level * main.world.terrain.zScale;
    const runs = view.water === null ? [] : drawWater(main, right);
    if (runs.length > 0) {
      this.#drawMirror(main, runs, view.reflection && !submerged, samples);
      water = new WaterShader(main, this.#mirror, level);
    }

    if (!submerged) this.#forest.draw(right, projection.focalY, samples);
    this.#lakes.mask(right, samples);
    new RowShader(main, water).shadeAll(right);
    this.#lakes.draw(this.#mirror, (...lake) => this.#drawMirror(...lake, samples));
    if (main.finishWater) {
      fillWaterDepth(main, runs);
      main.finishWater(right);
    }
    this.#forest.layOver();
    if (wantsDepth || view.snow || submerged) fillWaterDepth(main, runs);
    if (view.snow) this.#snow.draw(main, right, samples);
    if (submerged && !view.block) submerge(main, right);
  }

  /** Draws the mirror image behind runs of water given as row, start and end. */
  #drawMirror(main: PassContext, runs: number[], withTerrain: boolean, samples: number): void {
    const mirror = this.#mirror;
    openMirror(main, mirror, waterLevel(main) * main.world.terrain.zScale, runs);
    const rows = samples / (1 << mirrorRowBits(main));
    if (withTerrain) drawTerrain(mirror, this.#mirrorPass, rows);
    if (withTerrain) this.#mirrorForest.draw(mirror.target.right, main.projection.focalY, samples);
    new RowShader(mirror, null).shadeAll(mirror.target.right);
    this.#mirrorForest.layOver();
    if (withTerrain && main.view.snow) this.#snow.draw(mirror, mirror.target.right, rows);
  }
}
