import { InputError } from "../../core/errors.ts";

/** The longest side of a picture that has to be decoded whole. */
export const WHOLE_SIDE = 16385;
/** The longest side of one that is read a few rows at a time. */
export const STREAMED_SIDE = 65537;
/** The most that is unpacked into memory: the largest whole picture at four bytes a cell. */
const WHOLE_BYTES = 1_100_000_000;

/** Checks a header's claim, before any memory is taken on the strength of it. */
export function checkSize(width: number, height: number, longest: number): void {
  const claim = `the header says ${width} × ${height}`;
  if (!(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0)) {
    throw new InputError(`${claim}, which is no size. Export the file again.`);
  }
  if (width > longest || height > longest) {
    throw new InputError(
      `${claim}, too large: the limit for this format is ${longest} × ${longest}.\n` +
        "If the size is right, save the map as a tiled GeoTIFF.",
    );
  }
}

export function checkWholeBytes(bytes: number): void {
  if (bytes > WHOLE_BYTES) {
    throw new InputError(
      `it is too large: it expands past the limit of ${WHOLE_BYTES / 1e6} MB held in memory.\n` +
        "Unpack it first, or save the map as a tiled GeoTIFF.",
    );
  }
}
