import { loadInfo, type MapInfo, type MapOptions } from "../../formats/load.ts";
import { plainFileOf } from "../../sources/plain_file.ts";

const UNSCANNED = "not scanned; --at reads a cell";

function rounded(value: number, digits: number = 7): string {
  return String(Number(value.toPrecision(digits)));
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

function describe(info: MapInfo, { at = [], crop }: MapOptions): string {
  const { width, height, cellSizeM, crs, bounds } = info;
  const within = crop ? " within the crop" : "";
  const rows = [
    ["Format", info.format],
    ["Size", `${width} × ${height} cells`],
    ...Number.isNaN(info.nodataCount) ? [["Heights", UNSCANNED]] : [
      ["Heights", describeRange(info) + within],
      ["No data", `${info.nodataCount} ${info.nodataCount === 1 ? "cell" : "cells"}${within}`],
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
  info.samples.forEach((value: number | null, n: number): void => {
    rows.push([`At ${at[n]}`, value === null ? "no data" : rounded(value)]);
  });
  for (const note of info.notes) rows.push(["Note", note]);
  const column = Math.max(...rows.map(([label]: string[]): number => label.length)) + 2;
  return rows.map(([label, text]: string[]): string => label.padEnd(column) + text).join("\n");
}

/** The text of `ridgewalk info`, without a final newline. */
export async function runInfo(
  maps: readonly string[],
  options: MapOptions,
  json: boolean,
): Promise<string> {
  const path = await plainFileOf(maps, options);
  const info = path === null
    ? await (await import("../../sources/open.ts")).otherMapInfo(maps, options)
    : await loadInfo(path, options);
  return json ? JSON.stringify(info) : describe(info, options);
}
