// GDAL's virtual raster, as gdalbuildvrt and gdal_translate write it: a list of files and places.
import { dirname, resolve } from "node:path";
import type { Element } from "npm:@xmldom/xmldom@0.9.12";
import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { shellFile } from "../../core/shell.ts";
import { excerpt, printable } from "../../core/text.ts";
import { parseNumber } from "../../formats/bytes/text_numbers.ts";
import { childrenOf, parseXml, textOf } from "../../formats/bytes/xml.ts";
import { metresIn } from "../../formats/sidecars/units.ts";
import { crsOfText } from "../../geo/crs.ts";
import { type Georeference, LOCAL_METRES } from "../../geo/georeference.ts";
import { commandLine } from "../../platform/system.ts";
import { overlap } from "../../terrain/pyramid/regions.ts";
import { plainGrid } from "./engine.ts";
import type { Located } from "./layout.ts";
import type { MosaicPiece } from "./pieces.ts";

/** One file of a VRT. */
export interface VrtSource {
  /** As the VRT spells it. */
  readonly written: string;
  /** The file on disk; null if it is elsewhere, and so not followed. */
  readonly path: string | null;
  /** Its path within that file, if that is a zip. */
  readonly member?: string;
  /** The part of the file, and where in the VRT's cells that goes. Either may be fractional. */
  readonly from?: Region;
  readonly to?: Region;
  readonly nodata?: number;
  readonly scaling?: readonly [number, number];
}

export interface Vrt {
  readonly grid: Georeference;
  /** Whether `grid` is a place, and not only a size. */
  readonly located: boolean;
  readonly metresPerValue?: number;
  readonly sources: readonly VrtSource[];
}

const PLAIN_SOURCES = ["SimpleSource", "ComplexSource", "AveragedSource"];

function numberOf(parent: Element, tag: string): number | undefined {
  const text = textOf(parent, tag), value = text ? parseNumber(text) : undefined;
  if (value === null) throw new InputError(`its ${tag} is ${excerpt(text)}, not a number.`);
  return value;
}

function rectOf(source: Element, tag: string): Region | undefined {
  const [rect] = childrenOf(source, tag);
  if (!rect) return undefined;
  const [left, top, width, height] = ["xOff", "yOff", "xSize", "ySize"]
    .map((name: string): number => Number(rect.getAttribute(name) ?? NaN));
  if (Number.isFinite(left + top + width + height) && width > 0 && height > 0) {
    return { left, top, width, height };
  }
  throw new InputError(`one of its ${tag} elements is no rectangle.`);
}

/** GDAL's names for a zip's member and a gzip file are read. Every other kind may be remote. */
function locate(written: string, folder: string | null): Pick<VrtSource, "path" | "member"> {
  const [, zip, member] = /^\/vsizip\/\{?(.+?\.zip)\}?\/(.+)$/i.exec(written) ?? [];
  const name = zip ?? written.replace(/^\/vsigzip\//, "");
  if (/^(\/vsi|\w\w+:|[\\/]{2}|<)/.test(name)) return { path: null };
  return { path: folder === null ? name : resolve(folder, name.replaceAll("\\", "/")), member };
}

/** Throws an `InputError` for the caller to put the file's name before. */
export async function parseVrt(xml: string, path: string, notes: string[]): Promise<Vrt> {
  const dataset = parseXml(xml), bands = childrenOf(dataset ?? undefined, "VRTRasterBand");
  if (dataset?.nodeName !== "VRTDataset" || bands.length === 0) {
    throw new InputError("the file is damaged: it is no VRT with a band. Build it again.");
  }
  const refuse = (feature: string): InputError =>
    new InputError(
      `a VRT with ${feature} is not read. If you trust what it points at, convert it:\n` +
        commandLine(["gdal_translate", "-of", "COG", shellFile(path), "converted.tif"]),
    );
  const [band] = bands, special = dataset.getAttribute("subClass") ?? band.getAttribute("subClass");
  if (special && special !== "VRTSourcedRasterBand") throw refuse(`the class ${excerpt(special)}`);
  const [columns, rows] = ["X", "Y"].map((axis) =>
    Number(dataset.getAttribute(`raster${axis}Size`))
  );
  if (![columns, rows].every((side): boolean => Number.isInteger(side) && side > 0)) {
    throw new InputError("the file is damaged: it gives no size. Build it again.");
  }

  const [scale, offset] = [numberOf(band, "Scale") ?? 1, numberOf(band, "Offset") ?? 0];
  const elements = [...band.childNodes].filter((node): node is Element =>
    /Source$/.test(node.nodeName)
  );
  const sources = elements.map((source: Element): VrtSource => {
    const odd = ["LUT", "Exponent", "ColorTableComponent"].find((tag) => textOf(source, tag));
    if (odd || !PLAIN_SOURCES.includes(source.nodeName)) {
      throw refuse(`a ${odd ?? source.nodeName}`);
    }
    if (!["", "1"].includes(textOf(source, "SourceBand"))) {
      throw refuse("another band than the first");
    }
    const [name] = childrenOf(source, "SourceFilename"), written = textOf(source, "SourceFilename");
    const ratio = numberOf(source, "ScaleRatio") ?? 1, shift = numberOf(source, "ScaleOffset") ?? 0;
    const plain = ratio * scale === 1 && shift * scale + offset === 0;
    return {
      written: printable(written),
      ...locate(written, name?.getAttribute("relativeToVRT") === "1" ? dirname(path) : null),
      from: rectOf(source, "SrcRect"),
      to: rectOf(source, "DstRect"),
      nodata: numberOf(source, "NODATA") ?? numberOf(band, "NoDataValue"),
      scaling: plain ? undefined : [ratio * scale, shift * scale + offset],
    };
  });
  const rest = { sources, metresPerValue: metresIn(textOf(band, "UnitType"), notes) };

  const terms = textOf(dataset, "GeoTransform").split(",").filter(Boolean).map(Number);
  if (terms.length === 0) return { ...rest, grid: plainGrid(0, 0, columns, rows), located: false };
  const [west, cellWidth, rx, north, ry, dy] = terms;
  if (!(Number.isFinite(west + north) && cellWidth > 0 && dy < 0 && rx === 0 && ry === 0)) {
    throw refuse("a grid that isn't north up");
  }
  const crs = await crsOfText(textOf(dataset, "SRS")) ?? LOCAL_METRES;
  const grid = { crs, west, north, cellWidth, cellHeight: -dy, columns, rows };
  return { ...rest, grid, located: true };
}

/** A piece where the VRT puts it, whatever its own header says; null if none of it is used. */
export function placeInVrt(
  piece: MosaicPiece,
  source: VrtSource,
  grid: Georeference,
): Located | null {
  const whole = { left: 0, top: 0, width: piece.width, height: piece.height };
  const { from = whole, to = from, nodata, scaling } = source;
  const cellWidth = grid.cellWidth * to.width / from.width;
  const cellHeight = grid.cellHeight * to.height / from.height;
  const west = grid.west + to.left * grid.cellWidth - from.left * cellWidth;
  const north = grid.north - to.top * grid.cellHeight + from.top * cellHeight;
  const [left, top] = [from.left, from.top].map(Math.round);
  const [right, bottom] = [from.left + from.width, from.top + from.height].map(Math.round);
  const window = overlap({ left, top, width: right - left, height: bottom - top }, whole);
  const geo = {
    ...grid,
    west,
    north,
    cellWidth,
    cellHeight,
    columns: piece.width,
    rows: piece.height,
  };
  return window && { ...piece, geo, window, nodata, scaling, overviews: [] };
}
