import type { Region } from "../../core/grid.ts";
import { CHANNELS, type MapOptions } from "../../options/reading.ts";
import { Unsupported } from "../bytes/errors.ts";
import {
  bandsNote,
  type Block,
  type Metadata,
  type Raster,
  type Samples,
  type StoredRaster,
} from "../bytes/raster.ts";
import { applyPalette } from "../bytes/samples.ts";
import { damaged, type Source } from "../bytes/source.ts";
import { firstStated, type Sidecars } from "../sidecars/sidecars.ts";
import { openBlocks, type TiffBlocks } from "./blocks.ts";
import { COMPRESSION } from "./codecs.ts";
import { type Directory, readDirectories } from "./directory.ts";
import { readMetadata } from "./geo.ts";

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
    notes.push(bandsNote(plain));
  }
  return [...plain >= 3 ? [0, 1, 2] : [0], ...alpha > 0 ? [alpha] : []]
    .map((index: number): Band => ({ blocks, index }));
}

async function openMask(source: Source, mask: Directory, picture: TiffBlocks): Promise<Band> {
  const blocks = await openBlocks(source, mask);
  const sides = ["width", "height", "blockWidth", "blockHeight"] as const;
  if (sides.every((side): boolean => blocks[side] === picture[side])) return { blocks, index: 0 };
  const command = "gdal_translate -b 1 -b mask -colorinterp_2 alpha -mask none";
  throw new Unsupported(source, "a mask tiled unlike its picture", command);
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
  block: Region,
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

/** The raster of one directory. In a georeferenced map, a palette is only a way to show the values. */
async function openPicture(
  source: Source,
  directory: Directory,
  mask: Directory | undefined,
  metadata: Metadata,
  asPicture: boolean,
  notes: string[],
): Promise<StoredRaster> {
  const picture = await openBlocks(source, directory), { width, height, bits, tiled } = picture;
  const compression = directory.number("Compression", COMPRESSION.none);
  const model = directory.number("PhotometricInterpretation", BLACK_IS_ZERO);
  if (model > PALETTE && !(model === YCBCR && compression === COMPRESSION.jpeg)) {
    throw new Unsupported(source, `a TIFF in ${COLOUR_MODELS[model] ?? `type ${model}`} colour`);
  }
  const bands = chooseBands(directory, picture, notes);
  if (model === RGB && bands.length < 3) throw damaged("it is RGB, with fewer than three bands");
  if (bands.length % 2 === 1 && mask) bands.push(await openMask(source, mask, picture));
  const { affine, nodata } = metadata;
  if (picture.sparse && nodata === undefined) {
    notes.push("Blocks that the file leaves out are read as 0; --nodata 0 makes them voids.");
  }

  const measured = !picture.unsigned || bits > (affine ? 8 : 16) ||
    (!asPicture && (metadata.scaling || metadata.metresPerValue));
  const white = measured ? null : (1 << bits) - 1;
  const looks = asPicture || !affine;
  const palette = looks && model === PALETTE ? readPalette(directory) : null;
  if (palette && asPicture && nodata !== undefined) palette[nodata * 4 + 3] = 0;
  const inverted = looks && model === WHITE_IS_ZERO && white !== null;
  const read = palette ? bands.slice(0, 1) : bands;

  async function* blocks(area: Region): AsyncGenerator<Block> {
    for (const block of picture.touching(area)) {
      const stored = await readBands(read, block, nodata ?? 0, white ?? 1);
      const samples = palette ? applyPalette(stored, palette) : stored;
      if (inverted) {
        for (let i = 0; i < samples.length; i += read.length) samples[i] = white - samples[i];
      }
      yield { ...block, samples };
    }
  }

  const raster = { format: "geotiff", width, height, ...metadata, tiled, notes, blocks };
  if (palette) return { ...raster, bands: 4, white: 255, nodata: undefined, scaling: undefined };
  return {
    ...raster,
    bands: bands.length,
    white,
    lossy: compression === COMPRESSION.jpeg,
    nodata: inverted && nodata !== undefined ? white - nodata : nodata,
  };
}

/** Opens the first picture of a TIFF. As in GDAL, an .aux.xml file overrides its tags. */
export async function openTiff(
  source: Source,
  { channel = "r" }: MapOptions,
  asPicture: boolean,
  { aux, world }: Sidecars = { aux: {} },
): Promise<StoredRaster> {
  const notes: string[] = [], [first, ...others] = await readDirectories(source, notes);
  const kindOf = (directory: Directory): number =>
    directory.number("NewSubfileType", 0) & (OVERVIEW | MASK);
  const ofKind = (kind: number): Directory[] =>
    others.filter((other: Directory): boolean => kindOf(other) === kind);
  const widthOf = (directory: Directory): number => directory.number("ImageWidth", 0);
  const band = first.number("SamplesPerPixel", 1) >= 3 ? CHANNELS.indexOf(channel) : 0;
  const metadata = firstStated(aux, await readMetadata(first, band, notes), { affine: world });
  const raster = await openPicture(source, first, ofKind(MASK)[0], metadata, asPicture, notes);
  if (ofKind(0).length > 0) notes.push("Only the first of its pages is read.");
  if (first.number("Orientation", 1) !== 1) {
    notes.push("Its orientation tag is ignored; --flip-y turns the rows over.");
  }

  async function overviews(): Promise<Raster[]> {
    const levels: Raster[] = [];
    for (const directory of ofKind(OVERVIEW).sort((a, b): number => widthOf(b) - widthOf(a))) {
      const mask = ofKind(OVERVIEW | MASK).find((mask) => widthOf(mask) === widthOf(directory));
      const level = await openPicture(source, directory, mask, metadata, asPicture, []);
      // One that lacks the picture's mask would show its voids as ground.
      if (level.bands === raster.bands) levels.push(level);
    }
    return levels;
  }
  return ofKind(OVERVIEW).length > 0 ? { ...raster, overviews } : raster;
}
