// Files that a page hands to the program. They are one POST to `open`, whose query lists their
// names and sizes and whose body is their bytes, one after another.

import type { Overlay } from "../core/features.ts";
import type { ExploreOptions } from "../explore/options.ts";

export const USES = ["map", "drape", "overlay"] as const;
export type Use = typeof USES[number];

const MOST_DROPPED_BYTES = 2e9, MOST_DROPPED_FILES = 200;

export interface Drop {
  readonly files: readonly { readonly name: string; readonly size: number }[];
  /** Left out, it is told from each file. */
  readonly use?: Use;
}

/** What has become of a drop. */
export interface DropOutcome {
  /** Set if there is a new map to fetch. */
  readonly map?: { readonly title: string; readonly explore: ExploreOptions };
  /** Whether the old map is to be fetched again, for its new drape. */
  readonly draped: boolean;
  /** To lay over the others. A new or draped map has them already. */
  readonly overlays: readonly Overlay[];
  readonly notes: readonly string[];
}

/** Why a drop is refused, or null. Both ends ask, so that a page needn't send 2 GB to be told. */
export function faultOf({ files }: Drop): string | null {
  if (files.length === 0 || files.length > MOST_DROPPED_FILES) {
    return `Open from 1 to ${MOST_DROPPED_FILES} files at once. A zip may hold more.`;
  }
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_DROPPED_BYTES) {
    return `The window takes up to ${MOST_DROPPED_BYTES / 1e9} GB at once. ` +
      "Name a larger file on the command line.";
  }
  const names = new Set(files.map(({ name }) => name.toLowerCase()));
  return names.size < files.length ? "Two of the files have the same name." : null;
}
