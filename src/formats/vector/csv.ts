// A table with a point on each row, as GeoJSON.
import Papa from "npm:papaparse@5.7.2";
import { InputError } from "../../core/errors.ts";
import { excerpt } from "../../core/text.ts";
import { parsePlace } from "../../options/places.ts";
import { parseNumber } from "../bytes/text_numbers.ts";
import type { GeoJson } from "./geojson.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** The header is looked for this far down, below any title. */
const HEAD_ROWS = 30;

/** The names of the north and the east column, in order of preference. */
const COLUMNS: readonly (readonly [RegExp, RegExp])[] = [
  [
    /^(lat|latitude?|latitudine|breite|breitengrad)$/,
    /^(lon|lng|long|longitude?|longitudine|länge|längengrad)$/,
  ],
  [/(\b|decimal|gps)lat(itude)?(\b|dd)/, /(\b|decimal|gps)(lon|lng|long|longitude)(\b|dd)/],
  [/^(point )?(y|northing)$/, /^(point )?(x|easting)$/],
];

interface Header {
  readonly delimiter: string;
  readonly row: number;
  readonly names: readonly string[];
  readonly north: number;
  readonly east: number;
}

/** In lower case, without a unit in brackets. */
function plainName(cell: string): string {
  return cell.slice(0, 80).toLowerCase().replace(/[([].*/, "").replace(/[\s_#"]+/g, " ").trim();
}

function findHeader(text: string): Header {
  const heads = DELIMITERS.map((delimiter): string[][] =>
    Papa.parse(text, { delimiter, preview: HEAD_ROWS }).data
  );
  for (const patterns of COLUMNS) {
    for (const [index, rows] of heads.entries()) {
      for (const [row, cells] of rows.entries()) {
        const names = cells.map(plainName);
        const [north, east] = patterns.map((one) => names.findIndex((name) => one.test(name)));
        if (north < 0 || east < 0 || north === east) continue;
        return { delimiter: DELIMITERS[index], row, names, north, east };
      }
    }
  }
  throw new InputError(
    `it has no columns named latitude and longitude (or lat and lon); it starts ${
      excerpt(text.trimStart().split(/[\r\n]/, 1)[0])
    }.\nAdd a first row that names them.`,
  );
}

/** Plain numbers, or degrees as people write them. */
function positionOf(north: string, east: string): number[] | null {
  const x = parseNumber(east), y = parseNumber(north);
  if (x !== null && y !== null) return [x, y];
  return parsePlace(`geo:${north};${east}`, "geo")?.at.toReversed() ?? null;
}

export function readCsv(raw: string, notes: string[]): GeoJson {
  const text = raw.replace(/\r\n?/g, "\n");
  const { delimiter, row, names, north, east } = findHeader(text);
  const { data, errors } = Papa.parse(text, { delimiter });
  const unclosed = errors.find(({ code }: { code: string }) => code === "MissingQuotes");
  if (unclosed) throw new InputError(`row ${unclosed.row + 1} opens a quote and never closes it.`);
  const features: GeoJson[] = [], skipped: number[] = [];
  for (let at = row + 1; at < data.length; at++) {
    const cells = (data[at] as string[]).map((cell) => cell.trim().replace(/^"(.*)"$/s, "$1"));
    const { [north]: y = "", [east]: x = "" } = cells;
    if (cells.every((cell) => cell === "") || plainName(y) === names[north]) continue;
    if (cells.slice(names.length).some(Boolean)) {
      throw new InputError(
        `row ${at + 1} has ${cells.length} cells under ${names.length} headings. ` +
          `Put quotes round any cell that holds a "${delimiter}".`,
      );
    }
    const coordinates = x === "" || y === "" ? [NaN] : positionOf(y, x);
    if (coordinates === null) {
      throw new InputError(
        `row ${at + 1}: ${excerpt(y)} and ${excerpt(x)} aren't a latitude and a longitude.`,
      );
    }
    if (coordinates.some(Number.isNaN)) skipped.push(at + 1);
    else {
      const properties = Object.fromEntries(names.map((name, column) => [name, cells[column]]));
      features.push({ type: "Feature", geometry: { type: "Point", coordinates }, properties });
    }
  }
  if (skipped.length > 0) {
    const others = skipped.length > 1 ? ` and ${skipped.length - 1} more have` : " has";
    notes.push(`row ${skipped[0]}${others} no coordinates.`);
  }
  return { type: "FeatureCollection", features };
}
