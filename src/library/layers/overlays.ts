// Lays overlays on a map.

import { InputError } from "../../core/errors.ts";
import type { Feature, Overlay, Style } from "../../core/features.ts";
import { excerpt } from "../../core/text.ts";
import { layOnMap, type MapPlace } from "../../geo/features.ts";
import { edgesOfMap } from "../../terrain/chunks/plan.ts";
import type { WorldSource } from "../../terrain/source.ts";
import { edgesOf } from "../../terrain/terrain.ts";
import { naming, type OverlayFile, type OverlayFiles, segmentsOf } from "./overlay_files.ts";

export type MapGround = Pick<WorldSource, "grid" | "tiles"> & Pick<MapPlace, "geo"> & {
  /** Slope classes take the warm colours, which lines then avoid. */
  readonly slopeClasses?: readonly number[];
};

/** The colours of files that give none, in turn. They stand out from grass, rock and snow. */
const COLOURS: readonly NonNullable<Style["colour"]>[] = [
  [255, 45, 85],
  [255, 214, 40],
  [196, 120, 255],
  [0, 230, 200],
  [255, 140, 30],
];

const COOL_COLOURS: typeof COLOURS = [[0, 96, 255], [0, 220, 200], [20, 150, 40]];

export function placeOfMap({ grid, tiles, geo }: MapGround): MapPlace {
  return { geo, edges: tiles ? edgesOfMap(tiles.facts) : edgesOf(grid) };
}

/** An overlay, and what to tell of it. It has no features if none of them lies on the map. */
export interface PlacedOverlay {
  readonly overlay: Overlay;
  readonly notes: string[];
}

/** `others` are on the map already, and it takes a colour that they don't have. */
export async function placeOverlay(
  file: OverlayFile,
  map: MapGround,
  others: readonly Overlay[],
): Promise<PlacedOverlay> {
  const notes = [...file.notes], { name } = file;
  const laid = await naming(name, layOnMap(file, placeOfMap(map), notes));
  const colours = map.slopeClasses ? COOL_COLOURS : COLOURS;
  const taken = others.filter(({ features }) =>
    features.some(({ style }) => colours.some((one) => `${one}` === `${style.colour}`))
  );
  const colour = colours[taken.length % colours.length];
  const features = laid.map((feature): Feature =>
    feature.shape === "point" || feature.style.colour
      ? feature
      : { ...feature, style: { ...feature.style, colour } }
  );
  const labels = features.filter(({ shape, name }) => shape === "point" && name !== "");
  const typeface = labels.length === 0 ? {} : (await import("../../formats/vector/typeface.ts"))
    .loadTypeface(`${labels.map(({ name }) => name).join("")}…`);
  const unwritten = labels.find(({ name }) => [...name].some((one) => !(one in typeface)));
  if (unwritten) {
    notes.push(
      `pictures have Latin, Greek and Cyrillic letters, and not all of ${excerpt(unwritten.name)}.`,
    );
  }
  return { overlay: { name, features, typeface }, notes: notes.map((note) => `${name}: ${note}`) };
}

export interface PlacedOverlays {
  readonly overlays: readonly Overlay[];
  /** The route's columns and rows, from its start to its end. */
  readonly route?: readonly number[];
  readonly notes: readonly string[];
}

export async function placeOverlays(
  files: OverlayFiles | undefined,
  map: MapGround,
): Promise<PlacedOverlays> {
  if (!files) return { overlays: [], notes: [] };
  // The route has the first colour, and is drawn over the rest.
  const first = files.route && await placeOverlay(files.route, map, []);
  const route = first ? segmentsOf(first.overlay).flat() : undefined;
  if (route?.length === 0) {
    throw new InputError(first!.notes.at(-1) ?? `${files.route!.name}: its track misses the map.`);
  }
  const placed: PlacedOverlay[] = first ? [first] : [];
  for (const file of files.all.filter((file) => file !== files.route)) {
    const next = await placeOverlay(file, map, placed.map(({ overlay }) => overlay));
    placed.splice(placed.length - (first ? 1 : 0), 0, next);
  }
  return {
    overlays: placed.map(({ overlay }) => overlay).filter(({ features }) => features.length > 0),
    route,
    notes: placed.flatMap(({ notes }) => notes),
  };
}
