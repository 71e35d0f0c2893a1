import { DepthPass } from "../raster/depth_pass.ts";
import { mix, OPAQUE } from "../scene/colour.ts";
import { drawContours } from "../scene/contours.ts";
import { GroundShader } from "../scene/ground_shader.ts";
import { resetMirror, type Shot } from "../scene/shot.ts";
import { shadeSide } from "../scene/side_shader.ts";
import { SkyShader } from "../scene/sky_shader.ts";
import { SnowShader } from "../scene/snow_shader.ts";
import { GROUND, SKY, WATER } from "../scene/tags.ts";
import { waterColours, WaterShader } from "../scene/water_shader.ts";
import { drawTerrain, drawWater, fillWaterDepth, waterLevel } from "./geometry.ts";

/** Shades the rows of one shot, each run by the shader that its stencil tag names. */
class RowShader {
  readonly #shot: Shot;
  readonly #sky: SkyShader;
  readonly #ground: GroundShader;
  readonly #water: WaterShader | null;

  constructor(shot: Shot, water: WaterShader | null) {
    this.#shot = shot;
    this.#sky = new SkyShader(shot);
    this.#ground = new GroundShader(shot);
    this.#water = water;
  }

  shade(y: number, from: number, to: number): void {
    const shot = this.#shot, { target, lens } = shot, { contours } = shot.world.options;
    shot.air.traceRow(lens, y, target.left, target.right);
    const row = y * target.pitch - target.left;
    for (let x = from, end = 0; x < to; x = end) {
      end = target.runEnd(row + x, row + to) - row;
      const tag = target.stencil[row + x];
      if (tag === SKY) this.#sky.shade(y, x, end);
      else if (tag === WATER) this.#water!.shade(y, x, end);
      else if (tag !== GROUND) shadeSide(shot, y, x, end, tag);
      else {
        this.#ground.shade(y, x, end);
        if (contours && !lens.mirrored) drawContours(shot, y, x, end, contours);
      }
    }
  }
}

/** Under water, everything fades into the water's colour. */
function submerge(shot: Shot, right: number): void {
  const { target, pixels } = shot, murk = waterColours(shot.lighting.daylight)[1];
  const visibility = shot.world.tileSize * 4;
  for (let y = target.top; y < target.bottom; y++) {
    for (let x = target.left; x < right; x++) {
      const nearness = target.depth[y * target.pitch + x - target.left] * visibility;
      const at = y * shot.pitch + x + shot.origin;
      pixels[at] = mix(pixels[at], murk, 96 + 160 / (1 + nearness) | 0) | OPAQUE;
    }
  }
}

/** The passes of an outdoor frame, for one column of it. */
export class Landscape {
  readonly #main: Shot;
  readonly #mirror: Shot;
  readonly #mainPass: DepthPass;
  readonly #mirrorPass: DepthPass;
  readonly #snow: SnowShader = new SnowShader();

  constructor(main: Shot, mirror: Shot) {
    this.#main = main;
    this.#mirror = mirror;
    this.#mainPass = new DepthPass(main.target);
    this.#mirrorPass = new DepthPass(mirror.target);
  }

  /** Draws the main shot's target, which is empty, and shades it up to column `right`. */
  draw(right: number, samples: number, wantsDepth: boolean): void {
    const main = this.#main, { target, view, lens } = main;
    drawTerrain(main, this.#mainPass, samples);
    if (view.snow) this.#snow.prepare(main);

    let water: WaterShader | null = null;
    const level = waterLevel(main), submerged = lens.eyeZ < level * main.world.terrain.zScale;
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
    mirror.lens.reflect(main.lens, waterLevel(main) * main.world.terrain.zScale);
    resetMirror(mirror, left, right, top, bottom);
    if (withTerrain) drawTerrain(mirror, this.#mirrorPass, samples);
    const rows = new RowShader(mirror, null);
    for (let at = 0; at < runs.length; at += 3) {
      rows.shade(runs[at], runs[at + 1] >> 1, runs[at + 2] + 1 >> 1);
    }
    if (withTerrain && main.view.snow) this.#snow.draw(mirror, right, samples);
  }
}
