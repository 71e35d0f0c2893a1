import type { Notices } from "../../explore/notices.ts";
import type { CameraPath } from "../../explore/paths/path.ts";
import type { Snapshot } from "../../explore/session.ts";
import { openPlaces, type Places, type Whereabouts } from "../../geo/place.ts";
import type { EndSignal } from "../../platform/process/signals.ts";
import type { WorldSource } from "../../terrain/source.ts";
import type { Invocation } from "../arguments.ts";
import type { Scene } from "../scene.ts";

/** An exploration under way. */
export interface Exploration extends Notices {
  /** Settles once the display is closed, with the signal that ended it, if one did. */
  readonly ended: Promise<EndSignal | null>;
  /** Rejects, and keeps the last map, if this one can't be made into a world. */
  replaceSource(source: WorldSource, geo: Scene["geo"]): Promise<void>;
  /** Places are now described differently. */
  refreshPlace(): void;
  /** Null if nothing was ever shown. */
  snapshot(): Snapshot | null;
  recording(): CameraPath | null;
  /** The command line with the files that were dropped, and whether its map is one of them. */
  withDropped?(): { readonly invocation: Invocation; readonly ownMap: boolean };
}

export type DescribePlace = (col: number, row: number) => Whereabouts | null;

/** Real coordinates for the status line. Their library loads only once a frame is on screen. */
export function describerOf(geo: Scene["geo"], onReady: () => void): DescribePlace {
  let places: Places | undefined, opening: Promise<unknown> | undefined;
  const take = (opened: Places): void => {
    places = opened;
    onReady();
  };
  return (col: number, row: number): Whereabouts | null => {
    // A reference system that can't be converted costs the status line its coordinates, no more.
    if (geo) opening ??= openPlaces(geo).then(take, (): void => {});
    return places?.describe(col, row) ?? null;
  };
}

/** The terminal or the window. It is made before the map loads, so that it can warm up meanwhile. */
export interface Frontend {
  start(scene: Scene, describePlace: DescribePlace): Promise<Exploration>;
}
