// The outlines of Noto Sans's letters, as plain data that a page or a worker can draw.
import subsets from "npm:@fontsource/noto-sans@5.3.1/unicode.json" with { type: "json" };
import opentype from "npm:opentype.js@2.0.0";
import type { Glyph, Typeface } from "../../core/features.ts";
import { readPackageFile } from "../../platform/assets.ts";

/** A step of an outline, as opentype.js gives it. The font's curves are all quadratic. */
interface Command {
  readonly type: "M" | "L" | "Q" | "Z";
  readonly x: number;
  readonly y: number;
  readonly x1: number;
  readonly y1: number;
}

interface FontGlyph {
  readonly advanceWidth: number;
  getPath(x: number, y: number, size: number): { commands: Command[] };
}

interface Font {
  readonly glyphs: { get(index: number): FontGlyph };
  charToGlyphIndex(character: string): number;
}

/** The font comes as a file for each script. Devanagari is left out, since its letters join. */
const SCRIPTS = Object.keys(subsets).filter((name) => name !== "devanagari").reverse();
const UNITS = 1000;
const CURVE_STEPS = 4;

const fonts = new Map<string, Font>();

function fontOf(script: string): Font {
  if (!fonts.has(script)) {
    const name = `files/noto-sans-${script}-600-normal.woff`;
    const bytes = new Uint8Array(readPackageFile("@fontsource/noto-sans@5.3.1", name));
    fonts.set(script, opentype.parse(bytes.buffer, { lowMemory: true }));
  }
  return fonts.get(script)!;
}

function flatten(glyph: FontGlyph): Glyph {
  const contours: number[][] = [];
  for (const { type, x, y, x1, y1 } of glyph.getPath(0, 0, UNITS).commands) {
    if (type === "M") contours.push([]);
    const contour = contours.at(-1)!, [x0, y0] = contour.slice(-2);
    for (let step = 1; type === "Q" && step < CURVE_STEPS; step++) {
      const t = step / CURVE_STEPS, s = 1 - t;
      contour.push(
        s * s * x0 + 2 * s * t * x1 + t * t * x,
        s * s * y0 + 2 * s * t * y1 + t * t * y,
      );
    }
    if (type !== "Z") contour.push(x, y);
  }
  return { advance: glyph.advanceWidth, contours: contours.map((run) => run.map(Math.round)) };
}

/** The glyphs for a text's characters, as far as they are Latin, Greek or Cyrillic. */
export function loadTypeface(text: string): Typeface {
  const typeface: Record<string, Glyph> = { "": flatten(fontOf(SCRIPTS[0]).glyphs.get(0)) };
  for (const character of new Set(text)) {
    const script = SCRIPTS.find((name) => fontOf(name).charToGlyphIndex(character) > 0);
    const font = script && fontOf(script);
    if (font) typeface[character] = flatten(font.glyphs.get(font.charToGlyphIndex(character)));
  }
  return typeface;
}
