// Walks along lines, as finely as their distance from the eye calls for. A run of points is split at
// its farthest point, as in Douglas–Peucker, until it is straight to within a fraction of a pixel;
// the straight stretch is then halved until its pieces are short enough to follow the ground. Neither
// depends on the strip, which only culls.
import type { DrawnGround } from "./drawn_ground.ts";
import type { Strokes } from "./strokes.ts";

/** A run of columns and rows, made ready for that. */
export interface Line {
  readonly cells: Float64Array;
  /** For each stretch, followed by its two parts: the point where it splits. */
  readonly splits: Int32Array;
  /** How many cells each stretch strays from straight. */
  readonly strays: Float32Array;
}

/** In finished pixels: how far a line may be from its place, and how long a stroke may be. */
const TOLERANCE = 0.6, LONGEST_STROKE = 5;
/** In cells. */
const SHORTEST_STROKE = 1 / 128;

export function lineOf(run: readonly number[]): Line {
  const cells = Float64Array.from(run), count = run.length / 2;
  const splits = new Int32Array(count), strays = new Float32Array(count);
  function measure(node: number, first: number, last: number): void {
    if (last - first < 2) return;
    const x = cells[2 * first], y = cells[2 * first + 1];
    const alongX = cells[2 * last] - x, alongY = cells[2 * last + 1] - y;
    const perLength = 1 / (alongX * alongX + alongY * alongY + 1e-12);
    let most = 0, split = first + last >> 1;
    for (let at = first + 1; at < last; at++) {
      const dx = cells[2 * at] - x, dy = cells[2 * at + 1] - y;
      const t = Math.min(Math.max((dx * alongX + dy * alongY) * perLength, 0), 1);
      const offX = dx - alongX * t, offY = dy - alongY * t, square = offX * offX + offY * offY;
      if (square <= most) continue;
      most = square;
      split = at;
    }
    // A split near an end would let the tree grow as deep as the line is long.
    const margin = last - first >> 4;
    split = splits[node] = Math.min(Math.max(split, first + margin), last - margin);
    strays[node] = Math.sqrt(most) * 1.0001;
    measure(node + 1, first, split);
    measure(node + split - first, split, last);
  }
  measure(0, 0, count - 1);
  return { cells, splits, strays };
}

export class LineWalker {
  readonly #ground: DrawnGround;
  readonly #strokes: Strokes;
  /** The cells in a finished pixel, for each ground unit that a sample spans. */
  readonly #cellsPerPixel: number;
  #shift: number = 0.5;
  /** Where the last stroke ended, which saves finding it again for the next. */
  #endCol: number = NaN;
  #endRow: number = NaN;
  #endFound: boolean = false;

  constructor(ground: DrawnGround, strokes: Strokes, samples: number) {
    this.#ground = ground;
    this.#strokes = strokes;
    this.#cellsPerPixel = samples / ground.cell;
  }

  walk(line: Line): void {
    this.#shift = this.#ground.shiftOf(line.cells[0]);
    this.#visit(line, 0, 0, line.strays.length - 1);
  }

  #visit(line: Line, node: number, first: number, last: number): void {
    const { cells } = line, split = line.splits[node];
    const col0 = cells[2 * first] + this.#shift, row0 = cells[2 * first + 1];
    const col1 = cells[2 * last] + this.#shift, row1 = cells[2 * last + 1];
    if (last - first < 2) return this.#straight(col0, row0, col1, row1);
    const stray = line.strays[node], dx = col1 - col0, dy = row1 - row0;
    const radius = Math.sqrt(dx * dx + dy * dy) / 2 + stray;
    // The chords of a part lie within its hull, and so within this disc too.
    if (!this.#ground.mayShow(col0 + dx / 2, row0 + dy / 2, radius)) return;
    if (stray <= TOLERANCE * this.#ground.footprint * this.#cellsPerPixel) {
      return this.#straight(col0, row0, col1, row1);
    }
    this.#visit(line, node + 1, first, split);
    this.#visit(line, node + split - first, split, last);
  }

  #straight(col0: number, row0: number, col1: number, row1: number): void {
    const dx = col1 - col0, dy = row1 - row0, length = Math.sqrt(dx * dx + dy * dy);
    const col = col0 + dx / 2, row = row0 + dy / 2, ground = this.#ground;
    if (!ground.mayShow(col, row, length / 2)) return;
    const longest = LONGEST_STROKE * ground.footprint * this.#cellsPerPixel;
    if (length > longest && length > SHORTEST_STROKE) {
      this.#straight(col0, row0, col, row);
      return this.#straight(col, row, col1, row1);
    }
    if (col0 !== this.#endCol || row0 !== this.#endRow) this.#moveTo(col0, row0);
    const started = this.#endFound;
    this.#moveTo(col1, row1);
    if (started && this.#endFound) this.#strokes.add();
  }

  #moveTo(col: number, row: number): void {
    const ground = this.#ground, { ends } = this.#strokes;
    this.#endCol = col;
    this.#endRow = row;
    this.#endFound = ground.locate(col, row);
    ends[0] = ends[3];
    ends[1] = ends[4];
    ends[2] = ends[5];
    ends[3] = ground.x;
    ends[4] = ground.y;
    ends[5] = 1 / ground.w;
  }
}
