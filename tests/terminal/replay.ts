// An independent terminal, to see what a stream of bytes really shows.
import headless from "npm:@xterm/headless@6.0.0";
import type { Image } from "../../src/core/grid.ts";

const QUADRANTS = [..." ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"];

/** Whether a glyph inks pixel (x, y) of a cell that is `down` pixels high and two across. */
function inks(glyph: string, x: number, y: number, down: number) {
  const sextant = glyph.codePointAt(0)! - 0x1fb00;
  if (sextant >= 0) {
    return (sextant + 1 + Math.floor(sextant / 20) >> y * 2 + x & 1) === 1;
  }
  const quadrant = QUADRANTS.indexOf(glyph);
  if (quadrant < 0) throw new Error(`${JSON.stringify(glyph)} is no block`);
  return (quadrant >> (y * 2 >= down ? 2 : 0) + x & 1) === 1;
}

function rgbOf(colour: number, isRgb: boolean) {
  if (isRgb) return [colour >> 16, colour >> 8 & 255, colour & 255];
  if (colour < 16) throw new Error("a cell shows a colour of the theme's");
  if (colour >= 232) return Array(3).fill(8 + (colour - 232) * 10);
  return [36, 6, 1].map((unit) => Math.floor((colour - 16) / unit) % 6)
    .map((level) => level && 55 + 40 * level);
}

export class Replay {
  readonly columns;
  readonly terminal;

  constructor(columns: number, rows: number) {
    // The emulator is never narrower than two columns.
    this.columns = columns;
    this.terminal = new headless.Terminal({ cols: columns, rows, allowProposedApi: true });
  }

  write(bytes: string | Uint8Array) {
    return new Promise<void>((resolve) => this.terminal.write(bytes, resolve));
  }

  line(row: number) {
    const buffer = this.terminal.buffer.active;
    return buffer.getLine(buffer.baseY + row)!.translateToString(true);
  }

  /** The top `rows` of the screen as RGBA, with `across × down` pixels a cell. */
  picture(across = 1, down = 2, rows = this.terminal.rows) {
    const buffer = this.terminal.buffer.active;
    const width = this.columns * across, height = rows * down;
    const data = new Uint8Array(width * height * 4).fill(255);
    const cell = buffer.getNullCell();
    for (let y = 0; y < height; y++) {
      const line = buffer.getLine(buffer.baseY + Math.floor(y / down))!;
      for (let x = 0; x < width; x++) {
        line.getCell(Math.floor(x / across), cell);
        const ink = inks(cell.getChars() || " ", x % across, y % down, down);
        const rgb = ink !== Boolean(cell.isInverse())
          ? rgbOf(cell.getFgColor(), cell.isFgRGB())
          : rgbOf(cell.getBgColor(), cell.isBgRGB());
        data.set(rgb, (y * width + x) * 4);
      }
    }
    return { width, height, data };
  }
}

/** The largest and the mean squared difference of two pictures' colour channels. */
export function difference(a: Image, b: Image) {
  let largest = 0, squares = 0;
  for (let i = 0; i < a.data.length; i++) {
    const gap = i % 4 === 3 ? 0 : Math.abs(a.data[i] - b.data[i]);
    largest = Math.max(largest, gap);
    squares += gap * gap;
  }
  return { largest, meanSquare: squares / (a.width * a.height * 3) };
}

export function psnr(meanSquare: number) {
  return 10 * Math.log10(255 * 255 / meanSquare);
}
