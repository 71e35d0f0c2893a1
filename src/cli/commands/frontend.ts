import type { Notices } from "../../explore/notices.ts";
import type { CameraPath } from "../../explore/paths/path.ts";
import type { Snapshot } from "../../explore/session.ts";
import type { Whereabouts } from "../../geo/place.ts";
import type { EndSignal } from "../../platform/process/signals.ts";
import type { WorldSource } from "../../terrain/source.ts";
import type { Scene } from "../scene.ts";

/** An exploration under way. */
export interface Exploration extends Notices {
  /** Settles once the display is closed, with the signal that ended it, if one did. */
  readonly ended: Promise<EndSignal | null>;
  /** Rejects, and keeps the last map, if this one can't be made into a world. */
  replaceSource(source: WorldSource): Promise<void>;
  /** Places are now described differently. */
  refreshPlace(): void;
  /** Null if nothing was ever shown. */
  snapshot(): Snapshot | null;
  recording(): CameraPath | null;
}

export type DescribePlace = (col: number, row: number) => Whereabouts | null;

/** The terminal or the window. It is made before the map loads, so that it can warm up meanwhile. */
export interface Frontend {
  start(scene: Scene, describePlace: DescribePlace): Promise<Exploration>;
}
