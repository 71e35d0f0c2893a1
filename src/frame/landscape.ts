import { DepthPass } from "../raster/depth_pass.ts";
import { KNOT } from "../scene/air.ts";
import { mix, OPAQUE } from "../scene/colour.ts";
import { drawContours } from "../scene/contours.ts";
import { shadeGround } from "../scene/ground_shader.ts";
import type { Shot } from "../scene/shot.ts";
import { shadeSide } from "../scene/side_shader.ts";
import { shadeSky } from "../scene/sky_shader.ts";
import { SnowShader } from "../scene/snow_shader.ts";
import { GROUND, SKY, WATER } from "../scene/tags.ts";
import { waterColours, WaterShader } from "../scene/water_shader.ts";
import { drawTerrain, drawWater, waterLevel } from "./geometry.ts";

/** Shades pixels `from ≤ x < to` of a row, each run by the shader that its stencil tag names. */
function shadeRow(
  shot: Shot,
  y: number,
  from: number,
  to: number,
  water: WaterShader | null,
): void {
  const { target, lens } = shot, { contours } = shot.world.options;
  lens.chooseRow(y);
  shot.air.traceRow(lens, from, to + 1);
  const row = y * target.pitch - target.left;
  for (let x = from, end = 0; x < to; x = end) {
    end = target.runEnd(row + x, row + to) - row;
    const tag = target.stencil[row + x];
    if (tag === SKY) shadeSky(shot, y, x, end);
    else if (tag === WATER) water!.shade(shot, y, x, end);
    else if (tag !== GROUND) shadeSide(shot, y, x, end, tag);
    else {
      shadeGround(shot, y, x, end);
      if (contours && !lens.mirrored) drawContours(shot, y, x, end, contours);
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
  #waterReach: Int32Array = new Int32Array(0);

  constructor(main: Shot, mirror: Shot) {
    this.#main = main;
    this.#mirror = mirror;
    this.#mainPass = new DepthPass(main.target);
    this.#mirrorPass = new DepthPass(mirror.target);
  }

  /** Draws the main shot's target, which is empty, and shades it up to column `right`. */
  draw(right: number, samples: number): void {
    const main = this.#main, { target, view, lens } = main;
    drawTerrain(main, this.#mainPass, samples);
    if (view.snow) this.#snow.prepare(main);

    let water: WaterShader | null = null;
    const level = waterLevel(main), submerged = lens.eyeZ < level * main.world.terrain.zScale;
    if (view.water !== null) {
      if (this.#waterReach.length < target.bottom * 2) {
        this.#waterReach = new Int32Array(target.bottom * 2);
      }
      const [top, bottom] = drawWater(main, this.#waterReach);
      if (top < bottom) this.#drawMirror(top, bottom, view.reflection && !submerged, samples);
      water = new WaterShader(this.#mirror, level);
    }

    for (let y = 0; y < target.bottom; y++) shadeRow(main, y, target.left, right, water);
    if (view.snow) this.#snow.draw(main, right, samples);
    if (submerged && !view.block) submerge(main, right);
  }

  /** Draws the mirror image, half as wide, behind the water in rows `top ≤ y < bottom`. */
  #drawMirror(top: number, bottom: number, withTerrain: boolean, samples: number): void {
    const main = this.#main, mirror = this.#mirror, reach = this.#waterReach;
    // Whole spans, so that where they start and end doesn't depend on the column.
    let left = main.target.right, right = 0;
    for (let at = top * 2; at < bottom * 2; at += 2) {
      if (reach[at + 1] === 0) continue;
      left = Math.min(left, reach[at] = reach[at] >> 1 & -KNOT);
      right = Math.max(right, reach[at + 1] = (reach[at + 1] >> 1) + KNOT & -KNOT);
    }
    mirror.lens.reflect(main.lens, waterLevel(main) * main.world.terrain.zScale);
    mirror.target.reset(left, right, top, bottom);
    mirror.pitch = mirror.target.pitch;
    mirror.origin = -left;
    if (mirror.pixels.length < mirror.target.depth.length) {
      mirror.pixels = new Int32Array(mirror.target.depth.length);
    }
    if (withTerrain) drawTerrain(mirror, this.#mirrorPass, samples);
    for (let y = top; y < bottom; y++) {
      if (reach[y * 2 + 1] > 0) shadeRow(mirror, y, reach[y * 2], reach[y * 2 + 1], null);
    }
    if (withTerrain && main.view.snow) this.#snow.draw(mirror, right, samples);
  }
}
