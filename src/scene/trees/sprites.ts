// A tree's painting at every size. The sizes are half an octave apart, so close that the change from
// one to the next doesn't show. Each is made when a thread first needs it.
import { mix } from "../../raster/sampling/colour.ts";
import { COVER_BYTE, type Painting, paintTree } from "./model.ts";
import { SPECIES } from "./species.ts";

/** Empty texels around a sprite, so that filtering needs no test at its edges. */
export const BORDER = 2;
const LEAST_ROWS = 4;
/** In 255ths of cover. */
const FAINT = 20;

export interface Sprite {
  /** Without the border. */
  readonly width: number;
  readonly height: number;
  /** With it. Light isn't multiplied by cover, and empty texels have that of the tree beside them. */
  readonly texels: Int32Array;
  /** For each row and the one below it: the first texel that is more than faint, and the last. */
  readonly ends: Int16Array;
}

/** A painting whose light is multiplied by its cover, filtered to at least half its size. */
function shrink({ width, height, texels }: Painting, toWidth: number, toHeight: number): Painting {
  const smaller = new Int32Array(toWidth * toHeight);
  for (let y = 0, to = 0; y < toHeight; y++) {
    const v = ((y + 0.5) * height / toHeight - 0.5) * 256 | 0, upper = (v >> 8) * width;
    const lower = Math.min((v >> 8) + 1, height - 1) * width;
    for (let x = 0; x < toWidth; x++, to++) {
      const u = ((x + 0.5) * width / toWidth - 0.5) * 256 | 0, left = u >> 8;
      const right = Math.min(left + 1, width - 1);
      const a = texels[upper + left], b = texels[upper + right];
      const c = texels[lower + left], d = texels[lower + right];
      if (a | b | c | d) smaller[to] = mix(mix(a, b, u & 255), mix(c, d, u & 255), v & 255);
    }
  }
  return { width: toWidth, height: toHeight, texels: smaller };
}

function spriteOf({ width, height, texels: painted }: Painting): Sprite {
  const pitch = width + 2 * BORDER, rows = height + 2 * BORDER, light = ~(255 << COVER_BYTE);
  const texels = new Int32Array(pitch * rows), ends = new Int16Array(2 * rows);
  for (let y = 0; y < rows; y++) ends[2 * y] = pitch;
  for (let y = BORDER, from = 0; y < height + BORDER; y++) {
    for (let x = BORDER, at = y * pitch + x; x < width + BORDER; x++, at++, from++) {
      let texel = painted[from];
      const cover = texel >> COVER_BYTE & 255;
      if (cover < 6) continue;
      if (cover < 255) {
        const whole = (shift: number): number =>
          Math.min((texel >>> shift & 255) * 255 / cover, 255) << shift;
        texel = whole(0) | whole(8) | whole(24) | cover << COVER_BYTE;
      }
      texels[at] = texel;
      for (let near = at - pitch; near <= at + pitch; near += pitch) {
        texels[near - 1] ||= texel & light;
        texels[near] ||= texel & light;
        texels[near + 1] ||= texel & light;
      }
      for (let row = 2 * y - 2; cover >= FAINT && row <= 2 * y; row += 2) {
        if (x < ends[row]) ends[row] = x;
        if (x > ends[row + 1]) ends[row + 1] = x;
      }
    }
  }
  return { width, height, texels, ends };
}

/** One tree, seen one way. */
export class SpriteSizes {
  readonly #paintings: Painting[];
  readonly #sprites: (Sprite | null)[] = [];
  /** The size to use for each number of rows on the screen. */
  readonly #levels: Uint8Array;

  constructor(painting: Painting) {
    this.#paintings = [painting];
    this.#levels = new Uint8Array(painting.height + 1);
    for (let rows = painting.height; rows >= LEAST_ROWS; rows *= Math.SQRT1_2) {
      this.#levels.fill(this.#sprites.push(null) - 1, 0, Math.ceil(rows * 1.3));
    }
  }

  /** The sprite whose texels are about a pixel, where the whole is so many pixels high. */
  fitting(rows: number): Sprite {
    const level = rows < this.#levels.length ? this.#levels[rows | 0] : 0;
    return this.#sprites[level] ??= spriteOf(this.#painting(level));
  }

  #painting(level: number): Painting {
    if (this.#paintings[level]) return this.#paintings[level];
    const from = this.#painting(level - 2 + (level & 1)), share = level & 1 ? Math.SQRT1_2 : 0.5;
    return this.#paintings[level] = shrink(
      from,
      Math.ceil(from.width * share),
      Math.ceil(from.height * share),
    );
  }
}

const MADE: (SpriteSizes | null)[] = new Array(SPECIES.length * 4).fill(null);

export function spritesOf(species: number, above: boolean, snowy: boolean): SpriteSizes {
  return MADE[species * 4 + (above ? 2 : 0) + (snowy ? 1 : 0)] ??= new SpriteSizes(
    paintTree(SPECIES[species], above, snowy),
  );
}
