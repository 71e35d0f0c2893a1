// Draws a line of text into a picture, with smooth edges and a halo.
import type { Typeface } from "../../core/features.ts";
import type { Image, Rgb } from "../../core/grid.ts";
import { layOver, pack } from "./colour.ts";

export interface Lettering {
  readonly typeface: Typeface;
  /** The height of the type in pixels. Capitals are about 0.7 of it. */
  readonly size: number;
  readonly colour: Rgb;
  /** An outline that sets the letters off from what is behind them. */
  readonly halo?: Rgb;
  readonly opacity?: number;
}

/** How much of each pixel is covered, from 0 to 1. The text starts `margin` in, on row `baseline`. */
interface Cover {
  readonly width: number;
  readonly height: number;
  readonly margin: number;
  readonly baseline: number;
  readonly ink: Float32Array;
  readonly halo: Float32Array;
}

/** Each pixel that has any halo: its row and column, then 256ths of ink and, above them, of halo. */
interface Stamp extends Pick<Cover, "margin" | "baseline"> {
  readonly pixels: Int32Array;
}

const UNITS = 1000;
/** In shares of the size: room for accents and for tails, and the halo's width. */
const ASCENT = 1.1, DESCENT = 0.3, HALO = 0.13;
const HALO_OPACITY = 0.8;
const LINES_PER_ROW = 5;
const KEPT_STAMPS = 500;

const stamps = new WeakMap<Typeface, Map<string, Stamp>>();

/** In pixels. */
export function textWidth(typeface: Typeface, text: string, size: number): number {
  let width = 0;
  for (const character of text) width += (typeface[character] ?? typeface[""]).advance;
  return width * size / UNITS;
}

/**
 * Notes where an edge crosses each of a few lines in every row, as a change of cover from the pixel
 * before. Summing those along the row then fills the letters.
 */
function addEdge({ ink, width }: Cover, x0: number, y0: number, x1: number, y1: number): void {
  const change = (y1 > y0 ? 1 : -1) / LINES_PER_ROW;
  const end = Math.round(Math.max(y0, y1) * LINES_PER_ROW);
  for (let line = Math.round(Math.min(y0, y1) * LINES_PER_ROW); line < end; line++) {
    const x = x0 + (x1 - x0) * ((line + 0.5) / LINES_PER_ROW - y0) / (y1 - y0);
    const column = Math.floor(x), at = Math.floor(line / LINES_PER_ROW) * width + column;
    ink[at] += change * (column + 1 - x);
    ink[at + 1] += change * (x - column);
  }
}

function spreadHalo({ ink, halo, width }: Cover, radius: number): void {
  const reach = Math.ceil(radius);
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) {
      const share = Math.min(radius + 1 - Math.sqrt(across * across + down * down), 1);
      const shift = down * width + across, end = Math.min(ink.length, ink.length - shift);
      for (let at = Math.max(0, -shift); share > 0 && at < end; at++) {
        halo[at] = Math.max(halo[at], ink[at + shift] * share);
      }
    }
  }
}

function makeStamp(typeface: Typeface, text: string, size: number): Stamp {
  const radius = Math.max(size * HALO, 1), margin = Math.ceil(radius + size / 4);
  const baseline = Math.ceil(size * ASCENT + radius), scale = size / UNITS;
  const width = Math.ceil(textWidth(typeface, text, size)) + 2 * margin;
  const height = baseline + Math.ceil(size * DESCENT + radius);
  const ink = new Float32Array(width * height), halo = new Float32Array(ink.length);
  const drawn = { width, height, margin, baseline, ink, halo };
  let pen = margin;
  for (const character of text) {
    const { advance, contours } = typeface[character] ?? typeface[""];
    for (const contour of contours) {
      const x = (at: number): number => pen + contour[at % contour.length] * scale;
      const y = (at: number): number => baseline + contour[at % contour.length + 1] * scale;
      for (let at = 0; at < contour.length; at += 2) {
        addEdge(drawn, x(at), y(at), x(at + 2), y(at + 2));
      }
    }
    pen += advance * scale;
  }
  for (let at = 0, cover = 0; at < ink.length; at++) {
    cover = (at % width === 0 ? 0 : cover) + ink[at];
    ink[at] = Math.min(Math.abs(cover), 1);
  }
  spreadHalo(drawn, radius);
  const pixels: number[] = [];
  halo.forEach((share, at) => {
    const shares = Math.round(share * HALO_OPACITY * 256) << 16 | Math.round(ink[at] * 256);
    if (shares > 0) pixels.push(at / width << 16 | at % width, shares);
  });
  return { margin, baseline, pixels: Int32Array.from(pixels) };
}

function stampOf(typeface: Typeface, text: string, size: number): Stamp {
  const kept = stamps.get(typeface) ?? new Map<string, Stamp>(), key = `${size} ${text}`;
  stamps.set(typeface, kept);
  if (kept.size > KEPT_STAMPS) kept.clear();
  if (!kept.has(key)) kept.set(key, makeStamp(typeface, text, size));
  return kept.get(key)!;
}

/** Lays a colour over one pixel, which may itself be translucent. Outside the picture it does nothing. */
export function blendPixel(image: Image, x: number, y: number, colour: Rgb, opacity: number): void {
  const { width, height, data } = image, at = (y * width + x) * 4;
  if (opacity < 0.004 || x < 0 || y < 0 || x >= width || y >= height) return;
  const alpha = opacity + data[at + 3] / 255 * (1 - opacity), share = opacity / alpha;
  for (let channel = 0; channel < 3; channel++) {
    data[at + channel] += (colour[channel] - data[at + channel]) * share + 0.5;
  }
  data[at + 3] = alpha * 255 + 0.5;
}

/** Draws `text` from column `x`, standing on row `y`. Both are rounded, to keep it sharp. */
export function drawText(image: Image, text: string, x: number, y: number, style: Lettering): void {
  const { typeface, size, colour, halo, opacity = 1 } = style, { width, height, data } = image;
  const { margin, baseline, pixels } = stampOf(typeface, text, size);
  const left = Math.round(x) - margin | 0, top = Math.round(y) - baseline | 0;
  const words = new Int32Array(data.buffer, data.byteOffset, width * height);
  const ink = pack(...colour), edge = pack(...halo ?? colour);
  const strength = Math.round(opacity * 256), edgeStrength = halo ? strength : 0;
  for (let next = 0; next < pixels.length; next += 2) {
    const column = left + (pixels[next] & 0xffff) | 0, row = top + (pixels[next] >> 16) | 0;
    if (column < 0 || row < 0 || column >= width || row >= height) continue;
    const at = Math.imul(row, width) + column | 0, shares = pixels[next + 1];
    const inked = Math.imul(shares & 511, strength) >> 8;
    const edged = Math.imul(Math.imul(shares >> 16, edgeStrength), 256 - inked) >> 16;
    words[at] = layOver(words[at], ink, inked, edge, edged);
  }
}
