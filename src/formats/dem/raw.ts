import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { type MapOptions, RAW_TYPES } from "../../options/reading.ts";
import { binaryBlocks, type BinaryLayout } from "../bytes/binary_rows.ts";
import { checkSize, STREAMED_SIDE } from "../bytes/limits.ts";
import type { Block, StoredRaster } from "../bytes/raster.ts";
import { bytesPerSample, type SampleType } from "../bytes/samples.ts";
import type { Source } from "../bytes/source.ts";

type RawType = typeof RAW_TYPES[number];

/** One way to read the file. */
interface Reading extends BinaryLayout {
  readonly name: RawType;
  readonly height: number;
}

/** How like a landscape a reading looks. */
interface Verdict {
  readonly reading: Reading;
  /** The mean step between neighbours. */
  readonly step: number;
  /** That step over the mean absolute deviation: small for ground, above 1 for noise. */
  readonly roughness: number;
  /** Whether it has SRTM's voids amid heights that could be metres. */
  readonly voided: boolean;
}

const ROUGHEST = 0.5;
const SAMPLED_ROWS = 48;
/** Too many short files are square by chance. */
const SMALLEST_GUESS = 9;
const VOID = -32768;
const WHITES: Partial<Record<SampleType, number>> = { u8: 255, u16: 65535 };
const WAY_OUT = `Give its size with --raw WxH and its type with --raw-type ${RAW_TYPES.join("|")}.`;

function mean(values: number[]): number {
  return values.reduce((sum: number, value: number): number => sum + value, 0) / values.length || 0;
}

/** Pairs of neighbouring rows from all over the map, with floating-point voids as NaN. */
function samplePairs(source: Source, reading: Reading): number[][] {
  const count = Math.min(SAMPLED_ROWS, reading.height - 1) || 1;
  return Array.from({ length: count }, (_: unknown, n: number): number[] => {
    const top = Math.floor((n + 0.5) * (reading.height - 1) / count);
    return binaryBlocks(source, reading, { top, height: Math.min(2, reading.height) })
      .flatMap(({ samples }: Block): Iterable<number> => samples.values())
      .map((value: number): number => Math.abs(value) > 1e30 ? NaN : value).toArray();
  });
}

function judge(source: Source, reading: Reading): Verdict {
  const { width, type } = reading, pairs = samplePairs(source, reading);
  const values = pairs.flat().filter(Number.isFinite);
  const meanStep = (apart: number, from: number, to: number): number =>
    mean(
      pairs.flatMap((pair: number[]): number[] =>
        pair.slice(from, to).map((value, i): number => Math.abs(pair[from + i + apart] - value))
          .filter(Number.isFinite)
      ),
    );
  const across = meanStep(1, 0, width - 1), down = meanStep(width, 0, width);
  const step = Math.max(across, down), centre = mean(values);
  const spread = mean(values.map((value: number): number => Math.abs(value - centre)));
  // Other types, read as floats, come out vast or minute.
  const sizes = values.map(Math.abs).filter((size: number): boolean => size > 0);
  const absurd = type === "f32" && (values.length === 0 || sizes.some((size) => size > 1e6) ||
    sizes.filter((size) => size < 1e-20).length > sizes.length / 2);
  // At too small a width, each row runs on smoothly into the next, which is nothing like it.
  const folded = down > 4 * across && meanStep(1, width - 1, width) < down / 2;
  const voided = type === "i16" && values.includes(VOID) && values.some((value) => value > 0) &&
    values.every((value: number): boolean => value === VOID || Math.abs(value) < 11000);
  const roughness = absurd || folded ? Infinity : step / spread || 0;
  return { reading, step, roughness, voided };
}

/** The smoothest reading. Ties go to the earliest, so to unsigned and little-endian. */
function guess(source: Source, readings: Reading[]): Reading {
  const verdicts = readings.map((reading: Reading): Verdict => judge(source, reading));
  const voided = verdicts.find((verdict: Verdict): boolean => verdict.voided);
  if (voided) return voided.reading;
  // A wrong sign splits the heights into two far groups, which flatters their roughness.
  const losesToTwin = ({ reading, step }: Verdict): boolean =>
    verdicts.some(({ reading: twin, step: twinStep }: Verdict): boolean =>
      twin !== reading && twin.name.slice(1) === reading.name.slice(1) &&
      (twinStep < step || (twinStep === step && twin.type === "u16"))
    );
  const best = verdicts.filter((verdict: Verdict): boolean => !losesToTwin(verdict))
    .reduce((best, next): Verdict => next.roughness < best.roughness ? next : best);
  if (best.roughness <= ROUGHEST) return best.reading;
  throw new InputError(`it has no header, and no reading of it looks like ground.\n${WAY_OUT}`);
}

/** The readings that use up the file exactly, at `size` or else square. */
function readingsOf(source: Source, types: RawType[], size?: readonly number[]): Reading[] {
  return types.flatMap((name: RawType): Reading[] => {
    const type = name.replace(/[lb]e$/, "") as SampleType;
    const cells = source.size / bytesPerSample(type), side = Math.round(Math.sqrt(cells));
    const [width, height] = size ?? [side, side];
    if (width * height !== cells || (!size && types.length > 1 && side < SMALLEST_GUESS)) return [];
    checkSize(width, height, STREAMED_SIDE);
    return [{ name, width, height, type, bigEndian: name.endsWith("be"), start: 0, bands: 1 }];
  });
}

/** Opens a file of bare samples. What the options leave out is guessed from its name and ground. */
export function openRaw(source: Source, { raw, rawType }: MapOptions): StoredRaster {
  const bits = /\.[rf](8|16|32)$/i.exec(source.name)?.[1] ?? "";
  const types = rawType ? [rawType] : RAW_TYPES.filter((name: RawType) => name.includes(bits));
  const size = raw ?? /(\d+) ?[x×х] ?(\d+)/i.exec(source.name)?.slice(1).map(Number);
  let readings = readingsOf(source, types, size);
  // "alps_8x8km.r16" has no size in its name.
  if (!raw && readings.length === 0) readings = readingsOf(source, types);
  if (readings.length === 0) {
    const shape = size ? `a ${size[0]} × ${size[1]}` : "a square";
    throw new InputError(
      `its ${source.size} bytes don't make ${shape} map${rawType ? ` of ${rawType}` : ""}; ` +
        `it may be cut short.\n${WAY_OUT}`,
    );
  }
  const told = readings.length === 1 && (raw || rawType);
  const reading = told ? readings[0] : guess(source, readings);
  const { width, height } = reading;
  const guessed = `Read as ${width}x${height} ${reading.name}; --raw WxH and --raw-type override.`;
  return {
    format: "raw",
    width,
    height,
    bands: 1,
    white: WHITES[reading.type] ?? null,
    notes: raw && rawType ? [] : [guessed],
    blocks: (area: Region): Iterable<Block> => binaryBlocks(source, reading, area),
  };
}
