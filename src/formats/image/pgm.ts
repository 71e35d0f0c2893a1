import { InputError } from "../../core/errors.ts";
import type { Region } from "../../core/grid.ts";
import { binaryBlocks } from "../bytes/binary_rows.ts";
import { checkSize, STREAMED_SIDE } from "../bytes/limits.ts";
import type { Block, StoredRaster } from "../bytes/raster.ts";
import { checkRange, damaged, head, latin, type Source } from "../bytes/source.ts";
import { textBlocks } from "../bytes/text_numbers.ts";

const FIELD = String.raw`(?:\s|#[^\r\n]*[\r\n])+(\d+)`;
const HEADER = new RegExp(String.raw`^[^P]*P([2356])${FIELD.repeat(3)}(?:#[^\r\n]*)?(?=\s)`, "i");
const BLANK = /^[ \t\r\n]*$/;
const MOST_PADDING = 64;

/** Where binary samples start: one blank after the header, unless an editor has added more. */
function binaryStart(source: Source, header: string, bytes: number): number {
  let start = header.length + 1;
  checkRange(source.size, start, bytes);
  const crlf = source.size > start + bytes && latin(source.read(start - 1, 2)) === "\r\n";
  if (crlf) start++;
  const spare = source.size - start - bytes, shown = Math.min(spare, MOST_PADDING);
  const after = latin(source.read(start + bytes, shown));
  if ((spare === shown && BLANK.test(after)) || /^P[1-7]\s/.test(after)) return start;
  if (spare === shown && BLANK.test(latin(source.read(start, spare)))) return start + spare;
  throw new InputError(
    `it has ${spare} bytes more than its header says` +
      (crlf ? ": its binary data may have been given Windows line endings" : "") +
      ". Export it again.",
  );
}

/** Opens a PGM, or its colour twin PPM, as text or binary. */
export function openPgm(source: Source): StoredRaster {
  const match = HEADER.exec(latin(head(source, 16384)));
  if (!match) throw damaged("its header doesn't give a width, a height and a maximum value");
  const [header, kind] = match, [width, height, white] = match.slice(2).map(Number);
  checkSize(width, height, STREAMED_SIDE);
  if (white < 1 || white > 65535) throw damaged(`its maximum value is ${white}, not 1 to 65535`);
  const shape = { width, height, bands: "36".includes(kind) ? 3 : 1 };
  const bytes = width * height * shape.bands * (white > 255 ? 2 : 1);
  const start = "56".includes(kind) ? binaryStart(source, header, bytes) : null;
  const type = white > 255 ? "u16" : "u8";

  function* blocks(area: Region): Generator<Block> {
    const stored = start === null
      ? textBlocks(source, header, shape)
      : binaryBlocks(source, { ...shape, start, type, bigEndian: true }, area);
    for (const block of stored) {
      for (let i = 0; i < block.samples.length; i++) {
        const value = block.samples[i];
        if (value >= 0 && value <= white && Number.isInteger(value)) continue;
        throw new InputError(
          `the value ${value} is not a whole number from 0 to the header's maximum, ${white}. ` +
            "Correct the file, or save it as an ASCII grid.",
        );
      }
      yield block;
    }
  }

  return { format: "pgm", ...shape, white, blocks };
}
