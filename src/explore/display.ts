import type { FrameSize } from "../frame/frame.ts";
import type { Image } from "../core/grid.ts";
import type { Sighting } from "../scene/overlays/label_layout.ts";

/** A row of the settings panel. */
export interface Setting {
  /** What a `set` action calls it. */
  readonly name: string;
  readonly label: string;
  readonly group: string;
  readonly help: string;
  /** The keys that change it without the panel. */
  readonly keys: string;
  readonly value: string;
  /** Every value that it takes; null for one that is typed. */
  readonly choices: readonly string[] | null;
  /** Whether it has a next value and one before. */
  readonly steps: boolean;
}

export interface SettingsDialog {
  readonly kind: "settings";
  readonly rows: readonly Setting[];
  readonly selected: number;
  /** What is being typed for the selected row. */
  readonly draft: string | null;
}

export interface PlaceDialog {
  readonly kind: "place";
  readonly text: string;
  /** The named places that match it. */
  readonly matches: readonly string[];
  readonly selected: number;
  /** What may be typed. */
  readonly hint: string;
  /** Why the text was refused. */
  readonly problem: string | null;
}

export type Dialog = SettingsDialog | PlaceDialog;

export interface MeasureCard {
  readonly lines: readonly string[];
  /** The profile, from 0 at `low` to 1 at `high`, and null in a void. */
  readonly chart: {
    readonly heights: readonly (number | null)[];
    readonly low: string;
    readonly high: string;
  } | null;
}

/** The text that goes with a frame. */
export interface Hud {
  /** The status line, at most `columns` characters. */
  status(columns: number): string;
  /** The help's lines (at most 76 × 21), or null while it is closed. */
  readonly help: readonly string[] | null;
  /** The named points in the picture, for the display to label. */
  readonly sightings?: readonly Sighting[];
  readonly dialog?: Dialog | null;
  readonly measure?: MeasureCard | null;
}

/** Where an exploration is shown: a terminal or a canvas. The loop calls it 30 times a second. */
export interface Display {
  /** A few words to add to the first hint. */
  readonly hint?: string;
  /** A first hint in place of the one about keys. */
  readonly ownHint?: string;
  /** The size to draw next, or null to drop this frame. `moving` is whether the camera moves. */
  frameSize(moving: boolean): FrameSize | null;
  /** Whether it wants a frame although nothing changed: resized, or not yet converged. */
  wantsFrame(): boolean;
  /** Shows a frame that took `drawMs` to draw. `image` is reused after the next frame. */
  show(image: Image, hud: Hud, drawMs: number): void;
  /** Shows a dialog at once, so that the next key reaches it however slow the next frame is. */
  showDialog?(dialog: Dialog | null): void;
  /** Switches to the next display mode, if it has any, and returns the mode's name. */
  nextMode?(): string;
}
