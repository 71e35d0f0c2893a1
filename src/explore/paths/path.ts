// A camera path: keys, with the camera moving in straight lines between them.

import { lerp, wrap } from "../../math/scalar.ts";
import type { Look } from "../../options/look.ts";
import { cameraOf, type CameraTuple, type ViewMode } from "../../options/start.ts";
import type { Camera, View } from "../../scene/view.ts";

/** What a key may set besides the camera. Each holds until a later key changes it. */
export interface Settings extends Partial<Look> {
  readonly view?: ViewMode;
  readonly still?: boolean;
  /** From 0, orbit's guessed exaggeration, to 1; null for the geometry of version 1. */
  readonly trueScale?: number | null;
}

/** All that a version 1 file can set. */
export const VERSION_1_SETTINGS: readonly string[] = [
  "view",
  "fov",
  "water",
  "time",
  "wireframe",
  "reflection",
  "snow",
  "snowTexture",
  "still",
];

export interface PathKey extends Settings {
  readonly frame: number;
  readonly camera: CameraTuple;
}

/** At least one key, in order of frame. */
export interface CameraPath {
  readonly keys: readonly PathKey[];
  /** Whether it came from a version 1 file, and so frames the ground as it always has. */
  readonly keepsGuess?: boolean;
}

/** The turn from one heading to another, the short way round. */
export function turnBetween(from: number, to: number): number {
  return wrap(to - from + 180, 360) - 180;
}

/** Plays a path. Before the first key and after the last, the camera stands still. */
export class Playback {
  /** How many frames the path covers, from frame 0. */
  readonly frames: number;
  readonly #keys: readonly PathKey[];
  /** For each key, all that has been set up to it. */
  readonly #settings: Settings[];

  constructor({ keys }: CameraPath) {
    let held: Settings = {};
    this.#keys = keys;
    this.#settings = keys.map((
      { frame: _frame, camera: _camera, ...set }: PathKey,
    ): Settings => held = Object.keys(set).length > 0 ? { ...held, ...set } : held);
    this.frames = Math.ceil(keys[keys.length - 1].frame) + 1;
  }

  /** The last key at or before a frame, or the first key. */
  #indexAt(frame: number): number {
    let low = 0, high = this.#keys.length - 1;
    while (low < high) {
      const middle = low + high + 1 >> 1;
      if (this.#keys[middle].frame <= frame) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  settingsAt(frame: number): Settings {
    return this.#settings[this.#indexAt(frame)];
  }

  cameraAt(frame: number): Camera {
    const index = this.#indexAt(frame);
    const key = this.#keys[index], next = this.#keys[index + 1];
    const from = cameraOf(key.camera);
    if (next === undefined || frame <= key.frame) return from;
    const to = cameraOf(next.camera);
    const share = (frame - key.frame) / (next.frame - key.frame);
    return {
      col: lerp(from.col, to.col, share),
      row: lerp(from.row, to.row, share),
      alt: lerp(from.alt, to.alt, share),
      heading: wrap(from.heading + turnBetween(from.heading, to.heading) * share, 360),
      pitch: lerp(from.pitch, to.pitch, share),
    };
  }

  /** The view at a frame. What the path leaves unsaid comes from `base`, its clock included. */
  viewAt(base: View, frame: number): View {
    const { view, still, trueScale: _, ...toggles } = this.settingsAt(frame);
    return {
      ...base,
      ...toggles,
      camera: this.cameraAt(frame),
      frame: still ? 0 : base.frame,
      block: view === undefined ? base.block : view === "orbit",
    };
  }
}
