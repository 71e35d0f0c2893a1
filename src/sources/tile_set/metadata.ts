import { InputError } from "../../core/errors.ts";
import { excerpt, oneLine } from "../../core/text.ts";
import { decodeText } from "../../formats/bytes/text.ts";
import { spanOf, type TileStore } from "./store.ts";

export type TileMetadata = Pick<TileStore, "minZoom" | "maxZoom" | "span" | "encoding" | "credit">;

const LONGEST_CREDIT = 200;
const ENTITIES: Record<string, string> = { copy: "©", amp: "&", nbsp: " ", quot: '"', "#169": "©" };

/** An attribution is HTML, and only its words are shown. */
function creditOf(attribution: unknown): string | undefined {
  if (typeof attribution !== "string") return undefined;
  const words = attribution.replace(/<[^<>]*>/g, "")
    .replace(/&(#?\w+);/g, (whole: string, name: string): string => ENTITIES[name] ?? whole);
  return oneLine(words).slice(0, LONGEST_CREDIT) || undefined;
}

function zoomOf(value: unknown): number | undefined {
  const zoom = Number(value ?? NaN);
  return Number.isInteger(zoom) && zoom >= 0 && zoom <= 30 ? zoom : undefined;
}

export function parseJsonObject(bytes: Uint8Array): Record<string, unknown> {
  const text = decodeText(bytes);
  try {
    return { ...JSON.parse(text) };
  } catch (error) {
    const line = /line (\d+)/.exec((error as Error).message)?.[1];
    throw new InputError(
      `this is not valid JSON${line ? `, at line ${line}` : ""}: it starts ${excerpt(text)}.`,
    );
  }
}

/** The fields that TileJSON, a PMTiles archive and a folder's metadata.json have in common. */
export function metadataOf(fields: Record<string, unknown>): TileMetadata {
  const { encoding, bounds } = fields;
  return {
    minZoom: zoomOf(fields.minzoom),
    maxZoom: zoomOf(fields.maxzoom),
    span: spanOf(String(bounds).split(",").map(Number)),
    encoding: encoding === "mapbox"
      ? "terrain-rgb"
      : encoding === "terrarium"
      ? encoding
      : undefined,
    credit: creditOf(fields.attribution),
  };
}
