import { DepthTarget } from "../raster/visibility/depth_target.ts";
import { Atmosphere } from "../scene/light/atmosphere.ts";
import type { Lighting } from "../scene/light/lighting.ts";
import type { ChunkScene } from "../scene/chunks/pieces.ts";
import { OverlayPass } from "../scene/overlays/pass.ts";
import type { PassContext, Passes } from "../scene/pass/pass_context.ts";
import { Projection } from "../scene/projection.ts";
import { LitGround, shadeWater } from "../scene/still/ground.ts";
import type { View } from "../scene/view.ts";
import { type World, worldAsDrawn } from "../scene/world.ts";
import { columnUnit } from "./columns.ts";
import type { Finish } from "./finish.ts";
import type { FrameSize } from "./frame.ts";
import { type FrameBuffers, resolveBuffers, resolveColour, resolveFinely } from "./resolve.ts";
import { passesFor } from "./scenes.ts";

/** A column is drawn in strips of at most about this many samples. */
const STRIP_SAMPLES = 1 << 22;
/** A shader may read the sample after a span, so a strip is drawn a little wider than it is shaded. */
const MARGIN = 2;

function emptyContext(
  world: World,
  lighting: Lighting,
  view: View,
  atmosphere: Atmosphere,
): PassContext {
  const projection = new Projection(), target = new DepthTarget(), pixels = new Int32Array(0);
  return {
    world,
    lighting,
    view,
    chunks: null,
    projection,
    atmosphere,
    target,
    pixels,
    pitch: 0,
    origin: 0,
  };
}

/** Draws columns of frames on one thread, keeping its buffers from one to the next. */
export class ColumnRenderer {
  readonly #atmosphere: Atmosphere = new Atmosphere();
  readonly #world: World;
  readonly #main: PassContext;
  readonly #mirror: PassContext;
  readonly #passes: Passes;
  readonly #overlays: OverlayPass | null;
  #samples: Int32Array = new Int32Array(0);

  constructor(world: World, lighting: Lighting, view: View) {
    this.#world = world;
    this.#main = emptyContext(world, lighting, view, this.#atmosphere);
    this.#mirror = emptyContext(world, lighting, view, this.#atmosphere);
    this.#passes = passesFor(world, this.#main, this.#mirror);
    this.#overlays = world.overlays.length > 0 ? new OverlayPass(this.#main) : null;
  }

  /** Draws pixels `left ≤ x < right` of a frame. */
  paint(
    lighting: Lighting,
    view: View,
    chunks: ChunkScene | null,
    size: Required<FrameSize>,
    output: FrameBuffers,
    left: number,
    right: number,
    finish: Finish | null = null,
  ): void {
    const main = this.#main, { target, projection } = main;
    const world = main.world = this.#mirror.world = worldAsDrawn(this.#world, view);
    const { samples } = size, width = size.width * samples, height = size.height * samples;
    main.lighting = this.#mirror.lighting = lighting;
    main.chunks = this.#mirror.chunks = chunks;
    main.view = this.#mirror.view = view;
    main.skyless = Boolean(finish?.backdrop);
    const relief = finish?.relief ?? undefined;
    main.groundShader = this.#mirror.groundShader = relief &&
      ((context, lookup) => new LitGround(context, lookup, relief, samples));
    main.finishWater = relief && ((right) => shadeWater(main, relief, right));
    projection.aim(world, view, width, height, size.pixelAspect);

    const unit = columnUnit(samples), overlays = view.overlays ? this.#overlays : null;
    const stripWidth = unit * Math.ceil(STRIP_SAMPLES / (height * samples * unit));
    for (let from = left; from < right; from += stripWidth) {
      const to = Math.min(from + stripWidth, right);
      this.#atmosphere.prepare(world, lighting.daylight, view, projection, width);
      target.reset(from * samples, to * samples + MARGIN, 0, height);
      if (samples > 1 && this.#samples.length < target.depth.length) {
        this.#samples = new Int32Array(target.depth.length);
      }
      main.pixels = samples > 1 ? this.#samples : output.pixels;
      main.pitch = samples > 1 ? target.pitch : size.width;
      main.origin = samples > 1 ? -target.left | 0 : 0;
      this.#passes.draw(to * samples, samples, output.depth !== null || overlays !== null);
      if (finish) resolveFinely(main, finish, size, output, from, to);
      else if (samples > 1) resolveColour(main, size, output, from, to);
      overlays?.draw(output, size.width, to, samples);
      resolveBuffers(target, size, output, from, to);
    }
  }
}
