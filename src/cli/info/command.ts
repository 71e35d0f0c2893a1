import { loadInfo, type MapInfo } from "../../formats/load.ts";
import { formatLatLon } from "../../geo/place.ts";
import type { MapOptions } from "../../options/reading.ts";
import { plainFileOf } from "../../sources/plain_file.ts";
import { cellCount, roughly } from "../../terrain/statistics.ts";
import type { Invocation } from "../arguments.ts";
import { sourceOptionsOf } from "../maps.ts";
import { type Answers, answersFor, type PlaceAnswer, type Position } from "./answers.ts";

const UNSCANNED = "not scanned; --at reads a cell";

function rounded(value: number, digits: number = 7): string {
  return String(roughly(value, digits));
}

function distance(metres: number): string {
  return metres < 10_000 ? `${rounded(metres, 4)} m` : `${rounded(metres / 1000, 4)} km`;
}

function describeRange({ min, max, metresPerValue }: MapInfo): string {
  if (min === null || max === null) return "none: every cell is no data";
  const range = (scale: number): string => `${rounded(min * scale)} to ${rounded(max * scale)}`;
  if (metresPerValue === null) return `${range(1)} (no unit)`;
  return metresPerValue === 1 ? `${range(1)} m` : `${range(1)} (${range(metresPerValue)} m)`;
}

function describePosition({ col, row, lat, lon, x, y }: Position): string {
  const parts = [`cell ${col},${row}`];
  if (lat !== null) parts.push(formatLatLon(lat, lon!));
  if (x !== null && (x !== lon || y !== lat)) parts.push(`x ${rounded(x, 9)} y ${rounded(y!, 9)}`);
  return parts.join(", ");
}

function describePoint({ slope, visible, sunlit }: PlaceAnswer): string {
  return [
    slope !== null && `slope ${slope.toFixed(1)}°`,
    visible !== null && (visible ? "visible" : "not visible"),
    sunlit !== null && (sunlit ? "sunlit" : "in shade"),
  ].filter(Boolean).join(", ");
}

function landmarkRows({ lowest, highest, largestVoid: hole }: Answers): string[][] {
  const rows = Object.entries({ Lowest: lowest, Highest: highest }).flatMap(([label, spot]) =>
    spot ? [[label, `${rounded(spot.height!)} at ${describePosition(spot)}`]] : []
  );
  return hole
    ? [...rows, ["Largest void", `${cellCount(hole.cells)} at ${describePosition(hole)}`]]
    : rows;
}

function describe(info: MapInfo & Answers, { at = [], crop }: MapOptions): string {
  const { width, height, cellSizeM, crs, bounds } = info;
  const within = crop ? " within the crop" : "";
  const rows = [
    ["Format", info.format],
    ["Size", `${width} × ${height} cells`],
    ...Number.isNaN(info.nodataCount) ? [["Heights", UNSCANNED]] : [
      ["Heights", describeRange(info) + within],
      ["No data", cellCount(info.nodataCount) + within],
    ],
    ["Cell size", cellSizeM?.map(distance).join(" × ") ?? "not in the file; --cell-size sets it"],
  ];
  // The cells of a tile set span the world, and differ in size.
  if (cellSizeM && !["tiles", "pmtiles"].includes(info.format)) {
    rows.push(["Ground", `${distance(width * cellSizeM[0])} × ${distance(height * cellSizeM[1])}`]);
  }
  if (crs) rows.push(["System", crs]);
  if (bounds) {
    const [west, south, east, north] = bounds.map((edge: number): string => rounded(edge, 10));
    rows.push(["Bounds", `x ${west} to ${east}, y ${south} to ${north}`]);
  }
  rows.push(...landmarkRows(info));
  if (info.sun) {
    const [azimuth, elevation] = info.sun.map((angle: number): string => angle.toFixed(1));
    rows.push(["Sun", `azimuth ${azimuth}°, elevation ${elevation}°`]);
  }
  info.points.forEach((point: PlaceAnswer, n: number): void => {
    rows.push([`At ${at[n]}`, point.height === null ? "no data" : rounded(point.height)]);
    const more = [point.x === null ? "" : describePosition(point), describePoint(point)];
    rows.push(...more.filter(Boolean).map((text: string): string[] => ["", text]));
  });
  for (const note of info.notes) rows.push(["Note", note]);
  const column = Math.max(...rows.map(([label]: string[]): number => label.length)) + 2;
  return rows.map(([label, text]: string[]): string => label.padEnd(column) + text).join("\n");
}

/** The text of `ridgewalk info`, without a final newline. */
export async function runInfo(invocation: Invocation): Promise<string> {
  const { maps } = invocation, options = sourceOptionsOf(invocation);
  const path = await plainFileOf(maps, options);
  const surveyed = path === null
    ? await (await import("../../sources/open.ts")).otherMapInfo(maps, options)
    : await loadInfo(path, options);
  const { survey: _, ...summary } = surveyed, notes = [...summary.notes];
  const answers = await answersFor(invocation, surveyed, notes);
  const info = { ...summary, notes, ...answers };
  return invocation.options.json ? JSON.stringify(info) : describe(info, options);
}
