// OpenEXR: a header of attributes, a table of offsets, then chunks of rows or tiles. In a chunk,
// each row holds all of one channel's samples, then all of the next's.
import { Buffer } from "node:buffer";
import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { excerpt } from "../../core/text.ts";
import { checkSize, checkWholeBytes, STREAMED_SIDE } from "../bytes/limits.ts";
import type { Block, Samples, StoredRaster } from "../bytes/raster.ts";
import { bytesPerSample, toSamples } from "../bytes/samples.ts";
import { checkRange, cutShort, damaged, type Source, viewOf } from "../bytes/source.ts";
import { type Channel, CHANNEL_TYPES, chooseCodec } from "./exr_codecs.ts";

type Attributes = ReadonlyMap<string, Buffer>;

const [TILED, DEEP, MULTIPART] = [0x200, 0x800, 0x1000];
const LONGEST_NAME = 256;
/** Far more than a header has; with it, a damaged one is given up quickly. */
const MOST_ATTRIBUTES = 10000;
/** The attributes that are read, with the bytes that each needs. */
const NEEDED = { channels: 1, compression: 1, dataWindow: 16 } as const;
const HEIGHT_NAMES = [/^y$/i, /^r$/i, /height|elev|disp/i, /^z$/i, /\.[yrzv]$/i, /^(?!a$)/i, /^/];

function bufferAt(source: Source, at: number, length: number): Buffer {
  return Buffer.from(source.read(at, length).buffer);
}

/** The first part's attributes, the number of parts, and where the table of offsets starts. */
function readHeaders(source: Source, multipart: boolean): [Attributes, number, number] {
  const attributes = new Map<string, Buffer>();
  let at = 8, parts = 0;
  function readName(): string {
    const bytes = bufferAt(source, at, Math.min(LONGEST_NAME, source.size - at));
    const length = bytes.indexOf(0);
    if (length < 0) {
      throw (bytes.length < LONGEST_NAME ? cutShort : damaged)("its header has no end");
    }
    at += length + 1;
    return bytes.toString("utf8", 0, length);
  }
  // An empty name ends a header, and another ends a list of them.
  for (let count = 0, ended = false; count < MOST_ATTRIBUTES; count++) {
    const name = readName();
    if (name === "" && !ended) parts++;
    if (name === "" && (ended || !multipart)) return [attributes, parts, at];
    ended = name === "";
    if (ended) continue;
    readName();
    const size = bufferAt(source, at, 4).readUInt32LE();
    checkRange(source.size, at + 4, size);
    if (parts === 0) attributes.set(name, bufferAt(source, at + 4, Math.min(size, 1 << 20)));
    at += 4 + size;
  }
  throw damaged("its header has no end");
}

function readChannels(list: Buffer): Channel[] {
  const channels: Channel[] = [];
  for (let at = 0; list[at] !== 0;) {
    const end = list.indexOf(0, at);
    if (end < 0 || end + 17 >= list.length) throw damaged("its list of channels has no end");
    const type = CHANNEL_TYPES[list.readUInt32LE(end + 1)];
    if (!type) throw damaged("a channel has an unknown type");
    if (list.readUInt32LE(end + 9) !== 1 || list.readUInt32LE(end + 13) !== 1) {
      throw new InputError("an EXR with subsampled colour is not supported. Export it as RGB.");
    }
    channels.push({ name: list.toString("utf8", at, end), type });
    at = end + 17;
  }
  if (channels.length === 0) throw damaged("it has no channels");
  return channels;
}

/** Red, green and blue, of the first layer that has them, or else the channel most like a height. */
function chooseChannels(channels: Channel[], notes: string[]): number[] {
  const names = channels.map(({ name }: Channel): string => name);
  const colours = (red: string): number[] =>
    [..."RGB"].map((c) => names.indexOf(red.slice(0, -1) + c));
  const red = ["R", names.find((name: string): boolean => name.endsWith(".R")) ?? "R"]
    .find((name: string): boolean => !colours(name).includes(-1));
  const likely = HEIGHT_NAMES.map((pattern) => names.findIndex((name) => pattern.test(name)));
  const chosen = red ? colours(red) : [likely.find((index: number): boolean => index >= 0)!];
  const others = names.filter((name, n): boolean => !chosen.includes(n) && !/(^|\.)A$/.test(name));
  if (others.length > 0) {
    notes.push(
      `Heights are from its channel ${excerpt(names[chosen[0]])}, and not ${excerpt(others[0])}.`,
    );
  }
  return chosen;
}

/** The chosen channels of an unpacked chunk, side by side. */
function interleave(
  bytes: Uint8Array,
  channels: Channel[],
  chosen: number[],
  area: Region,
): Samples {
  const { width, height } = area, samples = new Float64Array(width * height * chosen.length);
  for (let row = 0, at = 0; row < height; row++) {
    channels.forEach(({ type }: Channel, index: number): void => {
      const band = chosen.indexOf(index), start = at;
      at += width * bytesPerSample(type);
      if (band < 0) return;
      const values = toSamples(bytes.slice(start, at), type, false);
      for (let col = 0; col < width; col++) {
        samples[(row * width + col) * chosen.length + band] = values[col];
      }
    });
  }
  return samples;
}

/** Opens the first part of an EXR at full resolution. Alpha is ignored. */
export async function openExr(source: Source): Promise<StoredRaster> {
  const flags = viewOf(source.read(4, 4)).getUint32(0, true), multipart = (flags & MULTIPART) !== 0;
  const [attributes, parts, table] = readHeaders(source, multipart), notes: string[] = [];
  const [list, compression, window] = Object.entries(NEEDED).map(([name, size]): Buffer => {
    const value = attributes.get(name);
    if (!value || value.length < size) throw damaged(`its header has no ${name}`);
    return value;
  });
  const kind = attributes.get("type")?.toString() ?? "", tile = attributes.get("tiles");
  if (kind.startsWith("deep") || (!multipart && flags & DEEP)) {
    throw new InputError("a deep EXR is not supported. Export a flat picture.");
  }
  if (parts > 1) notes.push(`Only the first of its ${parts} parts is read.`);
  const [left, top, right, bottom] = [0, 4, 8, 12].map((at: number) => window.readInt32LE(at));
  const width = right - left + 1, height = bottom - top + 1;
  checkSize(width, height, STREAMED_SIDE);
  const channels = readChannels(list), chosen = chooseChannels(channels, notes);
  const codec = await chooseCodec(source, compression[0], channels);
  const tiled = multipart ? kind === "tiledimage" : (flags & TILED) !== 0;
  if (tiled && !(tile && tile.length >= 8)) throw damaged("its tiles have no size");
  const chunkWidth = tiled ? Math.min(tile!.readUInt32LE(0), width) : width;
  const chunkHeight = Math.min(tiled ? tile!.readUInt32LE(4) : codec.rows, height);
  if (chunkWidth === 0 || chunkHeight === 0) throw damaged("its tiles have no size");
  const cellBytes = channels.reduce((sum, { type }): number => sum + bytesPerSample(type), 0);
  checkWholeBytes(chunkWidth * chunkHeight * (cellBytes + 8 * chosen.length));
  const across = Math.ceil(width / chunkWidth), count = across * Math.ceil(height / chunkHeight);
  const offsets = viewOf(source.read(table, count * 8));

  function readChunk(x: number, y: number): Block {
    const area = {
      left: x * chunkWidth,
      top: y * chunkHeight,
      width: Math.min(chunkWidth, width - x * chunkWidth),
      height: Math.min(chunkHeight, height - y * chunkHeight),
    };
    // A chunk starts with its part, its place and level, and its length.
    const place = [...multipart ? [0] : [], ...tiled ? [x, y, 0, 0] : [top + area.top]];
    const at = Number(offsets.getBigUint64((y * across + x) * 8, true));
    const lead = new Int32Array(source.read(at, 4 * place.length + 4).buffer);
    const size = area.width * area.height * cellBytes, length = lead[place.length];
    if (place.some((value, n): boolean => lead[n] !== value) || length <= 0 || length > size) {
      throw damaged(`the chunk at row ${area.top} is not where its table says`);
    }
    // A chunk that wouldn't shrink is stored as it is.
    const stored = source.read(at + lead.byteLength, length);
    const bytes = length === size ? stored : codec.unpack(stored, area, size);
    if (bytes.length !== size) throw damaged(`the chunk at row ${area.top} has the wrong size`);
    return { ...area, samples: interleave(bytes, channels, chosen, area) };
  }

  function* blocks(area: Region): Generator<Block> {
    for (
      let y = Math.floor(area.top / chunkHeight);
      y * chunkHeight < area.top + area.height;
      y++
    ) {
      for (
        let x = Math.floor(area.left / chunkWidth);
        x * chunkWidth < area.left + area.width;
        x++
      ) {
        yield readChunk(x, y);
      }
    }
  }

  return { format: "exr", width, height, bands: chosen.length, white: null, tiled, notes, blocks };
}
