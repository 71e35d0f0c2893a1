// Labels as part of a picture.
import type { Box, Overlay, Typeface } from "../../core/features.ts";
import type { Image, Rgb } from "../../core/grid.ts";
import { blendPixel, drawText, textWidth } from "../../raster/sampling/lettering.ts";
import { type Label, LabelLayout, type Sighting } from "./label_layout.ts";

const HALO: Rgb = [14, 19, 26];
const LEAST_SIZE = 11;
/** The picture's shorter side is this many times the size of the type. */
const SIZES_PER_SIDE = 46;

const typefaces = new WeakMap<readonly Overlay[], Typeface>();

function typefaceOf(overlays: readonly Overlay[]): Typeface {
  if (!typefaces.has(overlays)) {
    typefaces.set(overlays, Object.assign({}, ...overlays.map(({ typeface }) => typeface)));
  }
  return typefaces.get(overlays)!;
}

/** A file's colour, made light enough to read against a dark halo. */
export function inkOf({ colour }: Sighting): Rgb {
  const light = (0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]) / 255;
  const white = light < 0.65 ? (0.65 - light) / (1 - light) : 0;
  return colour.map((channel) => Math.round(channel + (255 - channel) * white)) as unknown as Rgb;
}

function drawStem(image: Image, label: Label, top: number, width: number): void {
  const left = Math.round(label.x - width / 2), ink = inkOf(label.sighting);
  for (let y = Math.round(top); y < label.y - 2 * width; y++) {
    for (let x = -1; x <= width; x++) {
      const edge = x < 0 || x === width;
      blendPixel(image, left + x, y, edge ? HALO : ink, label.opacity * (edge ? 0.35 : 0.95));
    }
  }
}

/** The result depends on this frame alone. With `firm`, as in a figure, no label is half faded. */
export function drawLabels(
  image: Image,
  sightings: readonly Sighting[],
  overlays: readonly Overlay[],
  firm: boolean,
  taken?: readonly Box[],
): void {
  const { width, height } = image, typeface = typefaceOf(overlays);
  const size = Math.max(Math.round(Math.min(width, height) / SIZES_PER_SIDE), LEAST_SIZE);
  const line = size * 1.2, stem = Math.round(size / 16), gap = size * 0.3;
  const widthOf = ({ text }: Sighting): number => textWidth(typeface, text, size) + gap;
  const sheet = { width, height, line, em: line, stem, taken, widthOf };
  for (const placed of new LabelLayout().place(sightings, sheet)) {
    const label = firm ? { ...placed, opacity: 1 } : placed;
    const { sighting, left, top, flipped, opacity } = label;
    drawStem(image, label, top + size * 0.15, stem);
    const style = { typeface, size, colour: inkOf(sighting), halo: HALO, opacity };
    drawText(image, sighting.text, flipped ? left : left + stem + gap, top + size * 0.92, style);
  }
}
