// Chooses a frame's chunks: the nearer, the finer, so that a sample spans about two pixels.
import type { CellArea } from "../../core/grid.ts";
import { clamp, length } from "../../math/scalar.ts";
import type { Piece, Selection } from "../../scene/chunks/pieces.ts";
import type { Projection } from "../../scene/projection.ts";
import {
  areaOf,
  childKey,
  CHUNK,
  type ChunkKey,
  overlaps,
  strideOf,
} from "../../terrain/chunks/layout.ts";
import type { ChunkNode, Quadtree } from "./quadtree.ts";
import { closeSeams, type PlacedPiece } from "./seams.ts";

/** A chunk is used out to this many of its samples for each pixel of focal length. */
const SAMPLES_PER_PIXEL = 0.78;
/** The least and the most that comes to. */
const LEAST_SAMPLES = 192, MOST_SAMPLES = 2048;
/** The most samples of one level that a view's wedge of ground may hold, to bound its memory. */
const WEDGE_SAMPLES = 650_000;
/** A picture without perspective that has fewer pixels than this can afford finer ground. */
const ORTHO_PIXELS = 6e6;
/** How many times real data is enlarged. */
const MOST_ENLARGED = 2;
/** The same under a drape that is finer still. A piece is then one cell of its mesh. */
const MOST_DRAPED = 6;
/** Ground is enlarged while a texel would hold more than this many of a drape's pixels. */
const DRAPE_PIXELS = 1.2;
/** Ground that is all under water is this many times coarser. */
const SUNKEN_COARSENESS = 2;
/** A chunk that comes late fades in over this many milliseconds. */
const ARRIVAL_MS = 300;

/** What chunks are wanted for. */
export interface Viewpoint {
  /** Aimed at a picture of finished pixels. */
  readonly projection: Projection;
  readonly water: number | null;
  /** The level of the lowest sea or lake; Infinity if there is none. */
  readonly mirror: number;
  /** The mesh's error on screen, in pixels. */
  readonly detail: number;
  /** If not, whatever has come is used, and ground out of sight is wanted too. */
  readonly exact: boolean;
}

/** A chunk that a viewpoint wants. The lower its `order`, the more it is missed. */
export interface Want {
  readonly node: ChunkNode;
  readonly order: number;
  readonly inSight: boolean;
}

function samplesFor({ projection, detail }: Viewpoint): number {
  const wanted = projection.focalY * SAMPLES_PER_PIXEL / clamp(detail, 0.5, 4);
  if (projection.ortho) {
    // All of the ground is equally far, so the picture's own size bounds what it holds.
    const pixels = 4 * projection.centreX * projection.centreY;
    return wanted * clamp(detail, 0.5, 1) * clamp(Math.sqrt(ORTHO_PIXELS / pixels), 1, 2);
  }
  const halfWedge = Math.min(projection.centreX / projection.focalX, 0.8);
  const most = Math.min(MOST_SAMPLES, Math.sqrt(WEDGE_SAMPLES / halfWedge));
  return Math.max(LEAST_SAMPLES, Math.min(wanted, most));
}

const POINT = new Float64Array(2), AREA = { west: 0.5, east: 0.5, north: 0.5, south: 0.5 };

/**
 * One walk down the quadtree. What an exact viewpoint wants depends on it and on the map alone, and
 * never on which chunks happen to be there.
 */
export class ChunkChoice {
  /** Parents come before their children. */
  readonly wants: Want[] = [];
  readonly #tree: Quadtree;
  readonly #viewpoint: Viewpoint;
  readonly #placed: PlacedPiece[] = [];
  readonly #now: number = performance.now();
  /** Ground distances for each cell of a chunk's stride: in sight, and all around. */
  readonly #reach: number;
  readonly #reachAround: number;
  /** The cells that may be within the range of sight. */
  readonly #near: CellArea;

  constructor(tree: Quadtree, viewpoint: Viewpoint) {
    const { projection } = viewpoint, { edges, top } = tree.layout;
    const { cellX, cellY } = projection.frame, samples = samplesFor(viewpoint);
    this.#tree = tree;
    this.#viewpoint = viewpoint;
    this.#reach = samples * Math.sqrt(cellX * cellY);
    this.#reachAround = viewpoint.exact || projection.ortho
      ? 0
      : this.#reach * Math.max(0.4, LEAST_SAMPLES / samples);
    const near = this.#near = projection.cellsInRange(edges), size = CHUNK * strideOf(top);
    const roots: ChunkKey[] = [];
    for (let y = Math.floor(near.north / size); y * size < near.south; y++) {
      for (let x = Math.floor(near.west / size); x * size < near.east; x++) {
        roots.push({ level: top, x, y });
      }
    }
    const away = (key: ChunkKey): number => this.#distance(areaOf(key));
    for (const key of roots.sort((a, b) => away(a) - away(b))) {
      if (away(key) > projection.range) break;
      const { node, shift } = tree.root(key.x, key.y);
      this.wants.push({ node, order: away(key) / size, inSight: true });
      if (node.chunk) this.#visit(node, shift);
    }
  }

  selection(): Selection {
    closeSeams(this.#placed);
    return {
      pieces: this.#placed.map(({ piece }: PlacedPiece): Piece => piece),
      reach: this.#reach,
    };
  }

  /** The level distance from the eye to the nearest part of an area. */
  #distance({ west, east, north, south }: CellArea): number {
    const { eyeCol, eyeRow, frame } = this.#viewpoint.projection;
    POINT[0] = clamp(eyeCol, west, east) - eyeCol;
    POINT[1] = clamp(eyeRow, north, south) - eyeRow;
    frame.toGround(POINT);
    return length(POINT[0], POINT[1]);
  }

  /**
   * Sets `AREA` to the cells of a square that are on the map and may be in range, as seen from the
   * eye's side. Returns whether there are any.
   */
  #clip(x: number, y: number, size: number, shift: number): boolean {
    const near = this.#near;
    AREA.west = Math.max(x * size + shift, near.west);
    AREA.east = Math.min((x + 1) * size + shift, near.east);
    AREA.north = Math.max(y * size, near.north);
    AREA.south = Math.min((y + 1) * size, near.south);
    return AREA.west < AREA.east && AREA.north < AREA.south;
  }

  /** Wants the finer chunk of the quarter at `AREA`, if that is near. Returns whether to draw it. */
  #refine(node: ChunkNode, quarter: number): boolean {
    const { projection, water, mirror, exact } = this.#viewpoint, { zScale, eyeZ } = projection;
    const level = this.#distance(AREA), stride = strideOf(node.key.level - 1);
    if (level >= this.#reach * stride || level > projection.range) return false;
    const { terrain: { enlarged }, ranges } = node.chunk!;
    const low = ranges[quarter][0], high = ranges[quarter][1];
    const sunken = water !== null && high <= water;
    const { draped } = this.#tree.layout, { key } = node;
    const sharper = draped && strideOf(key.level) * draped.density > DRAPE_PIXELS &&
      overlaps(areaOf(childKey(key, quarter)), draped.area);
    if (enlarged >= (sharper ? MOST_DRAPED : MOST_ENLARGED) || sunken && enlarged > 0) return false;
    // Land too small for this chunk to show may yet be in a finer one.
    if (low > high && enlarged > 0) return false;
    const foot = low > high ? eyeZ : low * zScale, head = low > high ? eyeZ : high * zScale;
    const above = Math.max(0, eyeZ - head, foot - eyeZ);
    // Under water, and on a level sea, there is less to see.
    const away = length(level, above) / stride * (sunken ? SUNKEN_COARSENESS : 1);
    if (away >= this.#reach) return false;

    // Finer data may hold higher summits and deeper gorges, and a mirror shows them upside down.
    const spare = stride * CHUNK / 4 * projection.frame.cellY, top = head + spare;
    const bottom = Math.min(foot - spare, 2 * mirror * zScale - top);
    const inSight = low > high || projection.mayShow(AREA, bottom, top);
    if (inSight || away < this.#reachAround) {
      const order = away / this.#reach + (inSight ? 0 : 1);
      this.wants.push({ node: this.#tree.child(node, quarter), order, inSight });
    }
    return Boolean(node.children[quarter]?.chunk) && (inSight || !exact);
  }

  /** Whether a chunk is drawn whole without a look at its quarters, as most are. */
  #staysWhole({ key: { level, x, y }, chunk }: ChunkNode, shift: number): boolean {
    const size = CHUNK * strideOf(level);
    this.#clip(x, y, size, shift);
    if (AREA.east - AREA.west < size || AREA.south - AREA.north < size) return false;
    if (this.#distance(AREA) >= this.#reach * strideOf(level - 1)) return true;
    return !this.#tree.layout.draped && chunk!.terrain.enlarged >= MOST_ENLARGED;
  }

  #visit(node: ChunkNode, shift: number): void {
    const { key } = node, { eyeCol, eyeRow } = this.#viewpoint.projection;
    if (this.#staysWhole(node, shift)) return this.#place(node, key, shift);
    const half = CHUNK * strideOf(key.level - 1), x = 2 * key.x, y = 2 * key.y;
    const nearest = (eyeCol > (x + 1) * half + shift ? 1 : 0) | (eyeRow > (y + 1) * half ? 2 : 0);
    // Each has a bit for each quarter.
    let present = 0, refined = 0;
    for (let order = 0; order < 4; order++) {
      const quarter = nearest ^ order;
      if (!this.#clip(x + (quarter & 1), y + (quarter >> 1), half, shift)) continue;
      present |= 1 << quarter;
      if (this.#refine(node, quarter)) refined |= 1 << quarter;
    }
    if (present === 15 && refined === 0) return this.#place(node, key, shift);
    for (let order = 0; order < 4; order++) {
      const quarter = nearest ^ order;
      if (refined >> quarter & 1) this.#visit(node.children[quarter]!, shift);
      else if (present >> quarter & 1) this.#place(node, childKey(key, quarter), shift);
    }
  }

  /** Draws the square of `key` from a node's chunk. */
  #place(node: ChunkNode, key: ChunkKey, shift: number): void {
    let mesh = node;
    while (mesh.chunk!.terrain.enlarged > 0) mesh = mesh.parent!;
    const { west, east, north, south } = areaOf(key), stride = strideOf(mesh.key.level);
    const piece: Piece = {
      west: west + shift,
      east: east + shift,
      north,
      south,
      chunk: node.id,
      mesh: mesh.id,
      i: west / stride - mesh.key.x * CHUNK,
      j: north / stride - mesh.key.y * CHUNK,
      size: (east - west) / stride,
      shift,
      arrival: this.#viewpoint.exact ? 1 : Math.min((this.#now - node.arrived) / ARRIVAL_MS, 1),
      gap: null,
      flanges: 0,
    };
    this.#placed.push({ piece, mesh });
  }
}
