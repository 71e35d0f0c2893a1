import type { DisplayMode } from "../../options/program.ts";
import { BlockEncoder } from "./blocks.ts";
import { SHAPES } from "./cells.ts";
import type { Colors, Encoder, Viewport } from "./encoder.ts";
import { KittyEncoder } from "./kitty.ts";
import { SixelEncoder, type SixelLimits, USUAL_SIXEL_LIMITS } from "./sixel.ts";

/** "ascii" is for terminals that lack the block characters. */
export type ScreenMode = DisplayMode | "ascii";

export function drawsPixels(mode: ScreenMode): boolean {
  return mode === "kitty" || mode === "sixel";
}

/** An encoder that knows nothing of what the screen shows, so its first frame is whole. */
export function createEncoder(
  mode: ScreenMode,
  viewport: Viewport,
  colors: Colors,
  sixelLimits: SixelLimits = USUAL_SIXEL_LIMITS,
): Encoder {
  if (mode === "kitty") return new KittyEncoder(viewport);
  if (mode === "sixel") return new SixelEncoder(viewport, sixelLimits);
  return new BlockEncoder(viewport, SHAPES[mode], colors);
}
