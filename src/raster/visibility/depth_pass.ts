// The rasteriser's fast case: indexed triangles and lines that write only depth and a stencil tag.
// A pixel's depth is a function of the triangle and the pixel alone, never of the target's window.
import { Clipper } from "../clip.ts";
import { doubleArea, GUARD_BAND } from "../coverage.ts";
import type { DepthTarget } from "./depth_target.ts";

/** How many vertices can be set at once. */
const VERTEX_SLOTS = 240;
/** Clipping borrows the slots above. Masking a slot to a byte spares the checks of its bounds. */
const ALL_SLOTS = VERTEX_SLOTS + 16;

/** A vertex's flags: it needs clipping; it is on or beyond the caller's own plane; it is behind. */
const OUTSIDE = 1, CUT = 2, BEHIND = 4;

// One set for each thread. As module constants, their addresses and lengths compile to literals.
const CLIP_SPACE = new Float64Array(ALL_SLOTS * 4);
/** Snapped to 256ths, in pixels from the first pixel's centre; and the first row at or below. */
const X = new Float64Array(ALL_SLOTS), Y = new Float64Array(ALL_SLOTS);
const ROW = new Int32Array(ALL_SLOTS);
const INVERSE_W = new Float64Array(ALL_SLOTS);
const FLAGS = new Int32Array(ALL_SLOTS);
const CLIPPER = new Clipper(4);

const GUARD = GUARD_BAND;
/**
 * Added before truncating, it gives the first centre at or after an edge. An edge between snapped
 * vertices passes through a centre or misses it by more than what this lacks of 1, and rounding
 * errors are smaller, so the top-left rule holds exactly with no division in the loop.
 */
const ROUND_UP = 1 - 1 / 8589934592;

function project(number: number, x: number, y: number, w: number): void {
  const slot = number & 255, inverse = 1 / w;
  const snappedY = Math.floor(y * inverse * 256 - 127.5);
  X[slot] = Math.floor(x * inverse * 256 - 127.5) / 256;
  Y[slot] = snappedY / 256;
  ROW[slot] = (snappedY | 0) + 255 >> 8;
  INVERSE_W[slot] = inverse;
}

/** Draws into a `DepthTarget`: the nearer surface wins a pixel and leaves its tag there. */
export class DepthPass {
  readonly target: DepthTarget;
  /** The stencil value written. */
  tag: number = 1;
  /** 1 draws only clockwise triangles, −1 only anticlockwise ones, 0 both. */
  facing: number = 0;
  /** The least w that is drawn; above 0. */
  near: number = 0.001;

  constructor(target: DepthTarget) {
    this.target = target;
  }

  /**
   * Sets the vertex that lands on pixel (x/w, y/w). `keep` is its signed distance from a clip plane
   * of the caller's: only what lies on the positive side is drawn. Any NaN drops its triangles.
   */
  vertex(number: number, x: number, y: number, w: number, keep: number): void {
    const slot = number & 255;
    CLIP_SPACE[slot * 4] = x;
    CLIP_SPACE[slot * 4 + 1] = y;
    CLIP_SPACE[slot * 4 + 2] = keep;
    CLIP_SPACE[slot * 4 + 3] = w;
    const limit = w * GUARD;
    let flags = keep > 0 ? 0 : CUT;
    if (w >= this.near && Math.abs(x) < limit && Math.abs(y) < limit) project(slot, x, y, w);
    else flags |= w >= this.near ? OUTSIDE : OUTSIDE | BEHIND;
    FLAGS[slot] = flags;
  }

  /** Whether nothing spanned by the first `count` vertices could show. */
  hidden(count: number): boolean {
    let left = 0x3fffffff, top = left, right = -left, bottom = -left;
    let nearest = 0, any = 0, all = -1;
    for (let slot = 0; slot < count; slot++) {
      const x = X[slot] | 0, y = ROW[slot];
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
      if (INVERSE_W[slot] > nearest) nearest = INVERSE_W[slot];
      any |= FLAGS[slot];
      all &= FLAGS[slot];
    }
    if ((all & (CUT | BEHIND)) !== 0) return true;
    if ((any & OUTSIDE) !== 0) return this.#offScreen(count);
    // The margins cover the rounding of points that lie between these vertices.
    return this.target.hides(left, top - 1, right + 2, bottom + 1, nearest * 1.000001);
  }

  /**
   * The same for a box: its least x, y and z, then its greatest. `m` has rows x, y and w of the map
   * to clip space. It takes the first eight slots.
   */
  hidesBox(box: Float64Array, m: Float64Array): boolean {
    for (let corner = 0; corner < 8; corner++) {
      const x = box[corner & 1 ? 3 : 0], y = box[corner & 2 ? 4 : 1], z = box[corner & 4 ? 5 : 2];
      const clipX = m[0] * x + m[1] * y + m[2] * z + m[3];
      const clipY = m[4] * x + m[5] * y + m[6] * z + m[7];
      this.vertex(corner, clipX, clipY, m[8] * x + m[9] * y + m[10] * z + m[11], 1);
    }
    return this.hidden(8);
  }

  triangle(a: number, b: number, c: number): void {
    if ((FLAGS[a & 255] | FLAGS[b & 255] | FLAGS[c & 255]) === 0) this.#fill(a, b, c);
    else if ((FLAGS[a] & FLAGS[b] & FLAGS[c] & (CUT | BEHIND)) === 0) {
      const count = this.#clip(a, b, c);
      for (let i = 2; i < count; i++) {
        this.#fill(VERTEX_SLOTS, VERTEX_SLOTS + i - 1, VERTEX_SLOTS + i);
      }
    }
  }

  /** Draws a triangle's edges, `width` pixels wide, if it would have been drawn. */
  outline(a: number, b: number, c: number, width: number): void {
    if ((FLAGS[a] & FLAGS[b] & FLAGS[c] & (CUT | BEHIND)) !== 0) return;
    const count = this.#clip(a, b, c);
    const first = VERTEX_SLOTS;
    let area = 0;
    for (let i = first + 2; i < first + count; i++) {
      area += doubleArea(X[first], Y[first], X[i - 1], Y[i - 1], X[i], Y[i]);
    }
    if (area * this.facing < 0) return;
    for (let i = 0; i < count; i++) this.#line(first + i, first + (i + 1) % count, width);
  }

  /** Whether the vertices all lie beyond one side of the target. */
  #offScreen(count: number): boolean {
    const { left, right, top, bottom } = this.target;
    let sides = 15;
    for (let at = 0; at < count * 4 && sides !== 0; at += 4) {
      const x = CLIP_SPACE[at], y = CLIP_SPACE[at + 1], w = CLIP_SPACE[at + 3];
      sides &= (x > left * w ? 0 : 1) | (x < right * w ? 0 : 2) |
        (y > top * w ? 0 : 4) | (y < bottom * w ? 0 : 8);
    }
    return sides !== 0;
  }

  /** Clips a triangle into the borrowed slots and returns how many vertices are left. */
  #clip(a: number, b: number, c: number): number {
    const clipper = CLIPPER;
    for (let k = 0; k < 4; k++) {
      clipper.vertices[k] = CLIP_SPACE[a * 4 + k];
      clipper.vertices[4 + k] = CLIP_SPACE[b * 4 + k];
      clipper.vertices[8 + k] = CLIP_SPACE[c * 4 + k];
    }
    clipper.count = 3;
    clipper.cut(0, 0, 1, 0, 0);
    if (((FLAGS[a] | FLAGS[b] | FLAGS[c]) & OUTSIDE) !== 0) {
      clipper.cut(0, 0, 0, 1, -this.near);
      clipper.cut(1, 0, 0, GUARD_BAND, 0);
      clipper.cut(-1, 0, 0, GUARD_BAND, 0);
      clipper.cut(0, 1, 0, GUARD_BAND, 0);
      clipper.cut(0, -1, 0, GUARD_BAND, 0);
    }
    const { vertices, count } = clipper;
    for (let i = 0; i < count; i++) {
      const x = vertices[i * 4], y = vertices[i * 4 + 1], w = vertices[i * 4 + 3];
      // Vertices of wildly different sizes can leave nothing but rounding error.
      const limit = w * GUARD_BAND * 1.01;
      if (!(Math.abs(x) < limit && Math.abs(y) < limit)) return 0;
      project(VERTEX_SLOTS + i, x, y, w);
    }
    return count;
  }

  //     a        Each row runs between the long edge a–c
  //    / \       and a short one: a–b above b, then b–c.
  //   b   \
  //    `-. \
  //       `-c
  #fill(first: number, second: number, third: number): void {
    let a = first & 255, b = second & 255, c = third & 255;
    if (ROW[a] === ROW[b] && ROW[a] === ROW[c]) return;
    const area = (X[b] - X[a]) * (Y[c] - Y[a]) - (X[c] - X[a]) * (Y[b] - Y[a]);
    if (area === 0 || area * this.facing < 0) return;

    // Sort from top to bottom without branches, by keys that carry their slot.
    const { target } = this;
    const keyA = ROW[a] << 8 | a, keyB = ROW[b] << 8 | b, keyC = ROW[c] << 8 | c;
    const least = Math.min(keyA, keyB, keyC), most = Math.max(keyA, keyB, keyC);
    const between = keyA ^ keyB ^ keyC ^ least ^ most, middle = between >> 8;
    const end = Math.min(most >> 8, target.bottom);
    let y = Math.max(least >> 8, target.top);
    if (y >= end) return;
    a = least & 255;
    b = between & 255;
    c = most & 255;

    const ax = X[a], ay = Y[a], az = INVERSE_W[a];
    const abX = X[b] - ax, abY = Y[b] - ay, abZ = INVERSE_W[b] - az;
    const acX = X[c] - ax, acY = Y[c] - ay, acZ = INVERSE_W[c] - az;
    const scale = 1 / (abX * acY - acX * abY);
    const perColumn = (abZ * acY - acZ * abY) * scale, perRow = (acZ * abX - abZ * acX) * scale;
    const longSlope = acX / acY, upperSlope = abX / abY, lowerSlope = (acX - abX) / (acY - abY);
    const { depth, stencil } = target, tag = this.tag | 0;
    const left = target.left | 0, right = target.right | 0, pitch = target.pitch | 0;
    const bx = X[b], by = Y[b];
    let offset = Math.imul(y, pitch) - left | 0;
    // Were the test at the top, the compiler would move the divisions above into the loop.
    do {
      const down = y - ay;
      const long = ax + down * longSlope + ROUND_UP | 0;
      const upper = ax + down * upperSlope, lower = bx + (y - by) * lowerSlope;
      const short = (y < middle ? upper : lower) +
          ROUND_UP | 0;
      const start = Math.max(Math.min(long, short), left), rowDepth = az + down * perRow;
      const stop = offset + Math.min(Math.max(long, short), right) | 0;
      // `across` stays exact, since a vertex lies on a 256th.
      for (let at = offset + start | 0, across = start - ax; at < stop; at = at + 1 | 0, across++) {
        const z = Math.fround(rowDepth + across * perColumn);
        if (z > depth[at]) {
          depth[at] = z;
          stencil[at] = tag;
        }
      }
      offset = offset + pitch | 0;
    } while (++y < end);
  }

  #line(a: number, b: number, width: number): void {
    const { depth, stencil, left, right, pitch, top, bottom } = this.target;
    const steep = Math.abs(Y[b] - Y[a]) > Math.abs(X[b] - X[a]);
    const major = steep ? Y : X, minor = steep ? X : Y;
    if (major[a] > major[b]) [a, b] = [b, a];
    const end = Math.min(Math.ceil(major[b]), steep ? bottom : right);
    for (let along = Math.max(Math.ceil(major[a]), steep ? top : left); along < end; along++) {
      const share = (along - major[a]) / (major[b] - major[a]);
      const z = Math.fround(INVERSE_W[a] + (INVERSE_W[b] - INVERSE_W[a]) * share);
      const start = Math.ceil((minor[a] + (minor[b] - minor[a]) * share) - width / 2);
      const stop = Math.min(start + width, steep ? right : bottom);
      for (let across = Math.max(start, steep ? left : top); across < stop; across++) {
        const at = (steep ? along * pitch + across : across * pitch + along) - left;
        if (z > depth[at]) {
          depth[at] = z;
          stencil[at] = this.tag;
        }
      }
    }
  }
}
