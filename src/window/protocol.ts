// What the page and the program say to each other over their socket, as JSON.

import type { ExploreOptions } from "../explore/options.ts";
import type { PathKey } from "../explore/paths/path.ts";
import type { Snapshot } from "../explore/session.ts";
import type { Whereabouts } from "../geo/place.ts";
import type { View } from "../scene/view.ts";

/** The first message to a page. */
export interface Welcome {
  readonly kind: "welcome";
  readonly explore: ExploreOptions;
  readonly threads?: number;
  /** Where the last page was, if this one is a reload. */
  readonly resume?: Snapshot;
  /** Whether the program opened this window, and so the page should close it. */
  readonly ownWindow: boolean;
}

export type ToPage =
  | Welcome
  | { readonly kind: "notice" | "withdraw"; readonly text: string }
  /** The map has changed: fetch it again. */
  | { readonly kind: "changed" }
  /** Answers, in the order asked. */
  | { readonly kind: "picture"; readonly saved: boolean; readonly text: string }
  | { readonly kind: "place"; readonly whereabouts: Whereabouts | null }
  /** The cell of a place that was typed, or why there is none. */
  | { readonly kind: "located"; readonly answer: readonly [number, number] | string }
  | { readonly kind: "end"; readonly text: string };

/** How many frames a page has shown, and the size at which it drew the last. */
export interface Shown {
  readonly frames: number;
  readonly width: number;
  readonly height: number;
}

/** Sent several times a second, so that little is lost however the page ends. */
export interface Report {
  readonly kind: "report";
  readonly snapshot: Snapshot;
  readonly shown: Shown;
  /** The recording's new keys. They replace any from the first one's frame on. */
  readonly keys: readonly PathKey[];
}

export type FromPage =
  | Report
  | { readonly kind: "picture"; readonly view: View }
  | { readonly kind: "place"; readonly col: number; readonly row: number }
  | { readonly kind: "locate"; readonly text: string }
  | { readonly kind: "quit" }
  | { readonly kind: "failed"; readonly text: string };
