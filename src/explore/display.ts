import type { FrameSize } from "../frame/frame.ts";
import type { Image } from "../core/grid.ts";
import type { Sighting } from "../scene/overlays/label_layout.ts";

/** The text that goes with a frame. */
export interface Hud {
  /** The status line, at most `columns` characters. */
  status(columns: number): string;
  /** The help's lines (at most 76 × 21), or null while it is closed. */
  readonly help: readonly string[] | null;
  /** The named points in the picture, for the display to label. */
  readonly sightings?: readonly Sighting[];
}

/** Where an exploration is shown: a terminal or a canvas. The loop calls it 30 times a second. */
export interface Display {
  /** A few words to add to the first hint. */
  readonly hint?: string;
  /** The size to draw next, or null to drop this frame. `moving` is whether the camera moves. */
  frameSize(moving: boolean): FrameSize | null;
  /** Whether it wants a frame although nothing changed: resized, or not yet converged. */
  wantsFrame(): boolean;
  /** Shows a frame that took `drawMs` to draw. `image` is reused after the next frame. */
  show(image: Image, hud: Hud, drawMs: number): void;
  /** Switches to the next display mode, if it has any, and returns the mode's name. */
  nextMode?(): string;
}
