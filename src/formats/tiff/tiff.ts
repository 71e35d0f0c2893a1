import { unsupported } from "../bytes/errors.ts";
import { CHANNELS, type MapOptions } from "../../options/reading.ts";
import type { Area, Block, Raster, Samples } from "../bytes/raster.ts";
import { assumedHeightUnit } from "../../geo/crs.ts";
import { applyPalette } from "../bytes/samples.ts";
import { damaged, type Source } from "../bytes/source.ts";
import { openBlocks, type TiffBlocks } from "./blocks.ts";
import { COMPRESSION } from "./codecs.ts";
import { type Directory, readDirectories } from "./directory.ts";
import { readMeaning } from "./geo.ts";

const [WHITE_IS_ZERO, BLACK_IS_ZERO, RGB, PALETTE, YCBCR] = [0, 1, 2, 3, 6];
const COLOUR_MODELS: Record<number, string> = { 5: "CMYK", 6: "YCbCr", 8: "Lab", 9: "Lab" };
/** The values of NewSubfileType for an overview and for the full picture's mask. */
const [OVERVIEW, MASK] = [1, 4];

/** Where one band of the raster comes from. */
interface Band {
  readonly blocks: TiffBlocks;
  readonly index: number;
}

/** One grey band or three colours, then alpha if the file has any. */
function chooseBands(directory: Directory, blocks: TiffBlocks, notes: string[]): Band[] {
  const count = blocks.samplesPerCell, extras = directory.list("ExtraSamples");
  const extra = extras.findIndex((kind: number): boolean => kind === 1 || kind === 2);
  const alpha = extra < 0 ? 0 : count - extras.length + extra;
  const plain = alpha > 0 ? alpha : count;
  if (plain > 1 && directory.number("PhotometricInterpretation", BLACK_IS_ZERO) <= BLACK_IS_ZERO) {
    notes.push(`It has ${plain} bands; gdal_translate -b N picks another than the first.`);
  }
  return [...plain >= 3 ? [0, 1, 2] : [0], ...alpha > 0 ? [alpha] : []]
    .map((index: number): Band => ({ blocks, index }));
}

async function openMask(source: Source, mask: Directory, picture: TiffBlocks): Promise<Band> {
  const blocks = await openBlocks(source, mask);
  const sides = ["width", "height", "blockWidth", "blockHeight"] as const;
  if (sides.every((side): boolean => blocks[side] === picture[side])) return { blocks, index: 0 };
  const command = "gdal_translate -b 1 -b mask -colorinterp_2 alpha -mask none";
  throw unsupported(source, "a mask tiled unlike its picture", command);
}

function readPalette(directory: Directory): Uint8Array {
  const map = directory.list("ColorMap"), count = Math.floor(map.length / 3);
  // Some writers store 8-bit colours in the 16-bit entries.
  const shift = map.some((value: number): boolean => value > 255) ? 8 : 0;
  return new Uint8Array(count * 4).map((_: number, i: number): number =>
    i % 4 < 3 ? map[i % 4 * count + (i >> 2)] >> shift : 255
  );
}

/** One block's bands, side by side. Where the file leaves a block out, they hold `blank`. */
async function readBands(
  bands: Band[],
  block: Area,
  blank: number,
  opaque: number,
): Promise<Samples> {
  const cells = block.width * block.height, [{ blocks: picture }] = bands;
  let stored = await picture.read(block, 0);
  const asStored = bands.at(-1)?.blocks === picture &&
    bands.length === (picture.planar ? 1 : picture.samplesPerCell);
  if (asStored) return stored ?? new Float64Array(cells * bands.length).fill(blank);
  const Kind = (stored?.constructor ?? Float64Array) as new (length: number) => Samples;
  const samples = new Kind(cells * bands.length);
  for (const [n, { blocks, index }] of bands.entries()) {
    if (n > 0 && (blocks.planar || blocks !== picture)) stored = await blocks.read(block, index);
    const step = blocks.planar ? 1 : blocks.samplesPerCell;
    let from = blocks.planar ? 0 : index;
    for (let to = n; to < samples.length; to += bands.length, from += step) {
      if (blocks !== picture) samples[to] = stored?.[from] ? opaque : 0;
      else samples[to] = stored ? stored[from] : blank;
    }
  }
  return samples;
}

/**
 * Opens the first picture of a TIFF, at full resolution: overviews may have averaged voids into
 * heights. In a georeferenced map, a palette is only a way to show the values.
 */
export async function openTiff(
  source: Source,
  { channel = "r" }: MapOptions,
  asPicture: boolean,
): Promise<Raster> {
  const [directory, ...others] = await readDirectories(source), notes: string[] = [];
  const picture = await openBlocks(source, directory), { width, height, bits } = picture;
  const compression = directory.number("Compression", COMPRESSION.none);
  const model = directory.number("PhotometricInterpretation", BLACK_IS_ZERO);
  if (model > PALETTE && !(model === YCBCR && compression === COMPRESSION.jpeg)) {
    throw unsupported(source, `a TIFF in ${COLOUR_MODELS[model] ?? `type ${model}`} colour`);
  }
  const bands = chooseBands(directory, picture, notes);
  if (model === RGB && bands.length < 3) throw damaged("it is RGB, with fewer than three bands");
  const kinds = others.map((other: Directory): number => other.number("NewSubfileType", 0));
  if (bands.length % 2 === 1 && kinds.includes(MASK)) {
    bands.push(await openMask(source, others[kinds.indexOf(MASK)], picture));
  }
  const heightBand = bands.length >= 3 ? CHANNELS.indexOf(channel) : 0;
  const meaning = await readMeaning(source, directory, heightBand, notes);
  const { geo, nodata } = meaning;
  if (kinds.some((kind: number): boolean => (kind & (OVERVIEW | MASK)) === 0)) {
    notes.push("Only the first of its pages is read.");
  }
  if (directory.number("Orientation", 1) !== 1) {
    notes.push("Its orientation tag is ignored; --flip-y turns the rows over.");
  }
  if (picture.sparse && nodata === undefined) {
    notes.push("Blocks that the file leaves out are read as 0; --nodata 0 makes them voids.");
  }

  const measured = !picture.unsigned || bits > (geo ? 8 : 16) ||
    (!asPicture && (meaning.scaling || meaning.metresPerValue));
  const white = measured ? null : (1 << bits) - 1;
  const looks = asPicture || !geo;
  const palette = looks && model === PALETTE ? readPalette(directory) : null;
  const inverted = looks && model === WHITE_IS_ZERO && white !== null;
  const read = palette ? bands.slice(0, 1) : bands;

  async function* blocks(area: Area): AsyncGenerator<Block> {
    for (const block of picture.touching(area)) {
      const stored = await readBands(read, block, nodata ?? 0, white ?? 1);
      const samples = palette ? applyPalette(stored, palette) : stored;
      if (inverted) {
        for (let i = 0; i < samples.length; i += read.length) samples[i] = white - samples[i];
      }
      yield { ...block, samples };
    }
  }

  const raster = { format: "geotiff", width, height, ...meaning, notes, blocks };
  if (palette) return { ...raster, bands: 4, white: 255, nodata: undefined, scaling: undefined };
  return {
    ...raster,
    bands: bands.length,
    white,
    lossy: compression === COMPRESSION.jpeg,
    nodata: inverted && nodata !== undefined ? white - nodata : nodata,
    metresPerValue: meaning.metresPerValue ??
      (geo && measured ? assumedHeightUnit(geo.crs, notes) : undefined),
  };
}
