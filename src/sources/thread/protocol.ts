import type { PlacedPicture } from "../../core/layers.ts";
import type { LoadedMap } from "../../formats/load.ts";
import type { ImageryKey, Patch, PyramidFacts, TileKey } from "../../terrain/pyramid/tiles.ts";
import type { DrapeOptions } from "../drape/open.ts";
import type { DrapedMap, OpenedDrape } from "../drape/picture.ts";
import type { SourceOptions } from "../tiled_map.ts";

export type Reading =
  | { readonly kind: "tile" | "lacks"; readonly key: TileKey }
  | { readonly kind: "imagery"; readonly key: ImageryKey };

/** To the thread that reads a map. It is sent one "open" or "drape", which request 0 stands for. */
export type ReaderRequest =
  | {
    readonly kind: "open";
    readonly id: 0;
    readonly maps: readonly string[];
    readonly options: Omit<SourceOptions, "onProgress">;
    /** Whether it may be one plain file, which the sender has not ruled out. */
    readonly mayBePlain: boolean;
  }
  | {
    readonly kind: "drape";
    readonly id: 0;
    readonly name: string;
    readonly ground: DrapedMap;
    readonly options: DrapeOptions;
  }
  | Reading & { readonly id: number }
  | { readonly kind: "abort"; readonly id: number }
  | { readonly kind: "give way"; readonly id: 0 };

/** The answer to "open". */
export interface Opened {
  readonly map: LoadedMap;
  readonly facts?: PyramidFacts;
  /** Whether its tiles have `lacks`. */
  readonly enlarges: boolean;
}

export type Answer = Opened | OpenedDrape | Patch | PlacedPicture | boolean | null;

/** From the thread. An error crosses as its name and message, since it would lose its class. */
export type ReaderReply =
  | { readonly progress: number }
  | { readonly id: number; readonly value: Answer }
  | { readonly id: number; readonly name: string; readonly message: string };
