import type { CellArea } from "../core/grid.ts";
import { cosDeg, sinDeg, tanDeg } from "../math/portable.ts";
import { clamp, length, wrap } from "../math/scalar.ts";
import { curvatureOf } from "../terrain/curvature.ts";
import { LocalFrame } from "../terrain/local_frame.ts";
import { mirrorShift } from "./curved_mirror.ts";
import { anchorOf, rangeOfSight } from "./sight.ts";
import { isOrtho, type View } from "./view.ts";
import type { World } from "./world.ts";

/** Cells that narrow towards a pole take up to this many times as many to span the range. */
const RANGE_IN_CELLS = 1.35;

const POINT = new Float64Array(3), BOX = new Float64Array(6);

/**
 * A camera in ground space (x east, y south, z up), aimed at a picture. It never rolls, so `right`
 * is level and every ray of a row rises alike. A ray is scaled to w = 1, where w is distance along
 * `forward`: what a pixel shows is at eye + w × ray. Ground space is the world as drawn from this
 * eye: `bend` brings the map's cells into it.
 */
export class Projection {
  /** The eye in the map's cells, their size around it, and the ground units in a height unit. */
  eyeCol: number = 0.5;
  eyeRow: number = 0.5;
  readonly frame: LocalFrame = new LocalFrame();
  zScale: number = 0.5;
  /** The columns after which an endless map repeats; else 0. */
  period: number = 0;
  /** Ground and water fall away by this times the square of their level distance. */
  curvature: number = 0.5;
  /** The level distance beyond which no ground is drawn, and a w that none can reach. */
  range: number = 0.5;
  farthest: number = 0.5;
  /** How much further east than in ground space the eye is under the clouds. */
  skyShift: number = 0.5;
  /** In a mirror image, the z of the water under the eye. */
  mirrorZ: number = 0.5;

  eyeX: number = 0.5;
  eyeY: number = 0.5;
  eyeZ: number = 0.5;
  forwardX: number = 0.5;
  forwardY: number = 0.5;
  forwardZ: number = 0.5;
  rightX: number = 0.5;
  rightY: number = 0.5;
  upX: number = 0.5;
  upY: number = 0.5;
  upZ: number = 0.5;
  /** Pixels for each unit across and up at w = 1, and the pixel position of the view axis. */
  focalX: number = 0.5;
  focalY: number = 0.5;
  centreX: number = 0.5;
  centreY: number = 0.5;
  /** Whether this is the view from under a mirror, whose triangles wind the other way. */
  mirrored: boolean = false;
  /** Whether pixels are so small that what changes slowly can be worked out less often. */
  large: boolean = false;
  /** Whether the lens is so long that the picture has no perspective. */
  ortho: boolean = false;

  /** The ray through pixel x of the row last chosen is (rayX + x·stepX, rayY + x·stepY, rayZ). */
  rayX: number = 0.5;
  rayY: number = 0.5;
  rayZ: number = 0.5;
  stepX: number = 0.5;
  stepY: number = 0.5;

  aim(world: World, view: View, width: number, height: number, pixelAspect: number): void {
    const { heading, pitch } = view.camera;
    const sinH = sinDeg(heading),
      cosH = cosDeg(heading),
      sinP = sinDeg(pitch),
      cosP = cosDeg(pitch);
    this.#place(world, view);
    this.forwardX = sinH * cosP;
    this.forwardY = -cosH * cosP;
    this.forwardZ = sinP;
    this.rightX = cosH;
    this.rightY = sinH;
    this.upX = -sinH * sinP;
    this.upY = cosH * sinP;
    this.upZ = cosP;
    this.focalY = height / 2 / tanDeg(view.fov / 2);
    this.focalX = this.focalY / pixelAspect;
    this.centreX = width / 2;
    this.centreY = height / 2;
    this.mirrored = false;
    this.ortho = isOrtho(view);
    this.large = this.focalY > 400;
  }

  #place(world: World, view: View): void {
    const { terrain, extent, chunks } = world, { row, alt } = view.camera;
    this.period = chunks?.endless ? chunks.width : 0;
    const col = this.eyeCol = this.period ? wrap(view.camera.col, this.period) : view.camera.col;
    this.eyeRow = row;
    this.zScale = terrain.zScale;
    this.eyeZ = alt * terrain.zScale;
    // Under water, too little is seen for its curve to matter.
    const submerged = view.water !== null && alt <= Math.fround(view.water);
    this.curvature = submerged ? 0 : curvatureOf(world, view);
    // A flat map has one size of cell. On a round one, cells are as they truly lie from the eye.
    const round = chunks !== null && (chunks.endless || this.curvature > 0 && !view.block);
    const scale = round ? chunks.scale : terrain;
    this.frame.centre(scale, row);
    // Without perspective, the picture keeps the map's own projection.
    if (isOrtho(view)) this.frame.centre({ cellX: this.frame.cellX, cellY: this.frame.cellY }, row);
    [this.eyeX, this.eyeY, this.skyShift] = anchorOf(scale, terrain, this.frame, col, row);
    this.range = round ? rangeOfSight(world.defaults.radius, this.frame, this.eyeZ) : Infinity;
    const away = length((col - terrain.col0) * terrain.cellX, (row - terrain.row0) * terrain.cellY);
    const level = 2 * Math.min(this.range, chunks?.endless ? Infinity : away + extent.side);
    this.farthest = level * (1 + this.curvature * level) + Math.abs(this.eyeZ) +
      Math.max(Math.abs(terrain.min), Math.abs(terrain.max)) * terrain.zScale;
  }

  /**
   * Turns columns and rows from the eye, and a z, into ground space. In a mirror image, the point
   * goes to where a flat mirror would show it as the curved water does.
   */
  bend(point: Float64Array): void {
    this.frame.toGround(point);
    const drop = this.curvature * (point[0] * point[0] + point[1] * point[1]);
    point[0] += this.eyeX;
    point[1] += this.eyeY;
    if (!this.mirrored) point[2] -= drop;
    else if (drop > 0) {
      const height = Math.max(point[2] - this.mirrorZ, 0);
      point[2] += drop * mirrorShift((this.mirrorZ - this.eyeZ) / drop, height / drop);
    }
  }

  /**
   * Does for a box what `bend` does for a point: its least column, row and z, then its greatest.
   * The result holds all of the bent box. Returns whether any of it is within range.
   */
  bendBox(box: Float64Array): boolean {
    const { frame } = this;
    const size = Math.max((box[3] - box[0]) * frame.cellX, (box[4] - box[1]) * frame.cellY);
    const bow = size * size / frame.reach / 2;
    let west = Infinity, east = -Infinity, north = Infinity, south = -Infinity;
    for (let corner = 0; corner < 4; corner++) {
      POINT[0] = box[corner & 1 ? 3 : 0];
      POINT[1] = box[corner & 2 ? 4 : 1];
      frame.toGround(POINT);
      west = Math.min(west, POINT[0] - bow);
      east = Math.max(east, POINT[0] + bow);
      north = Math.min(north, POINT[1] - bow);
      south = Math.max(south, POINT[1] + bow);
    }
    const nearX = clamp(0, west, east), nearY = clamp(0, north, south);
    const farX = Math.max(-west, east), farY = Math.max(-north, south);
    const nearest = nearX * nearX + nearY * nearY, farthest = farX * farX + farY * farY;
    box[0] = this.eyeX + west;
    box[1] = this.eyeY + north;
    box[2] -= this.curvature * farthest;
    box[3] = this.eyeX + east;
    box[4] = this.eyeY + south;
    box[5] += this.curvature * (this.mirrored ? farthest : -nearest);
    return nearest <= this.range * this.range;
  }

  /**
   * Where a point of the map lands in the picture as drawn, curvature and all. Pixel centres lie at
   * halves. Unless w is above 0, the point is behind the eye and x and y mean nothing.
   */
  project(col: number, row: number, height: number): { x: number; y: number; w: number } {
    const cols = col - this.eyeCol, turns = this.period && Math.round(cols / this.period);
    POINT[0] = cols - turns * this.period;
    POINT[1] = row - this.eyeRow;
    POINT[2] = height * this.zScale;
    this.bend(POINT);
    this.#toView(POINT);
    const right = POINT[0], up = POINT[1], w = POINT[2];
    return { x: this.centreX + right * this.focalX / w, y: this.centreY - up * this.focalY / w, w };
  }

  /** Turns a point of ground space into how far it is right of the eye, above it and ahead of it. */
  #toView(point: Float64Array): void {
    const east = point[0] - this.eyeX, south = point[1] - this.eyeY, up = point[2] - this.eyeZ;
    point[0] = east * this.rightX + south * this.rightY;
    point[1] = east * this.upX + south * this.upY + up * this.upZ;
    point[2] = east * this.forwardX + south * this.forwardY + up * this.forwardZ;
  }

  /** Whether anything over an area of cells, between two values of z, may be in the picture. */
  mayShow({ west, east, north, south }: CellArea, bottom: number, top: number): boolean {
    BOX[0] = west - this.eyeCol;
    BOX[1] = north - this.eyeRow;
    BOX[2] = bottom;
    BOX[3] = east - this.eyeCol;
    BOX[4] = south - this.eyeRow;
    BOX[5] = top;
    this.bendBox(BOX);
    let beyond = 15;
    for (let corner = 0; corner < 8 && beyond !== 0; corner++) {
      POINT[0] = BOX[corner & 1 ? 3 : 0];
      POINT[1] = BOX[corner & 2 ? 4 : 1];
      POINT[2] = BOX[corner & 4 ? 5 : 2];
      this.#toView(POINT);
      const x = POINT[0] * this.focalX, wide = POINT[2] * this.centreX;
      const up = POINT[1] * this.focalY, high = POINT[2] * this.centreY;
      beyond &= (x < -wide ? 1 : 0) | (x > wide ? 2 : 0) | (up < -high ? 4 : 0) |
        (up > high ? 8 : 0);
    }
    return beyond === 0;
  }

  /** The part of an area of cells that may be within range. */
  cellsInRange({ west, east, north, south }: CellArea): CellArea {
    const cols = RANGE_IN_CELLS * this.range / this.frame.cellX;
    const rows = RANGE_IN_CELLS * this.range / this.frame.cellY;
    return {
      west: Math.max(west, this.eyeCol - cols),
      east: Math.min(east, this.eyeCol + cols),
      north: Math.max(north, this.eyeRow - rows),
      south: Math.min(south, this.eyeRow + rows),
    };
  }

  /**
   * Becomes `main` reflected in the plane z = `level`. Its pixel x stands for `main`'s pixel 2x, and
   * its row y for row `y << rowBits`, which is 0 or 1.
   */
  reflect(main: Projection, level: number, rowBits: number): void {
    Object.assign(this, main);
    this.mirrorZ = level;
    this.eyeZ = 2 * level - main.eyeZ;
    this.forwardZ = -main.forwardZ;
    this.upZ = -main.upZ;
    this.focalX = main.focalX / 2;
    this.centreX = main.centreX / 2 + 0.25;
    this.focalY = main.focalY / (1 << rowBits);
    this.centreY = rowBits > 0 ? main.centreY / 2 + 0.25 : main.centreY;
    this.mirrored = true;
  }

  /**
   * Writes rows x, y and w of the map from (i, j, height, 1) to clip space, where a point lands on
   * pixel (x/w, y/w). The scales turn i, j and height into ground units.
   */
  toClip(rows: Float64Array, scaleI: number, scaleJ: number, scaleHeight: number): void {
    const { focalX, focalY, centreX, centreY, forwardX, forwardY, forwardZ } = this;
    const setRow = (at: number, right: number, up: number, forward: number): void => {
      const x = right * this.rightX + up * this.upX + forward * forwardX;
      const y = right * this.rightY + up * this.upY + forward * forwardY;
      const z = up * this.upZ + forward * forwardZ;
      rows[at] = x * scaleI;
      rows[at + 1] = y * scaleJ;
      rows[at + 2] = z * scaleHeight;
      rows[at + 3] = -(x * this.eyeX + y * this.eyeY + z * this.eyeZ);
    };
    setRow(0, focalX, 0, centreX);
    setRow(4, 0, -focalY, centreY);
    setRow(8, 0, 0, 1);
  }

  /** What sizes on the screen go by: `focalY` or, without perspective, that of the usual lens. */
  get usualFocal(): number {
    return this.ortho ? this.centreY * Math.sqrt(3) : this.focalY;
  }

  chooseRow(y: number): void {
    const up = (this.centreY - y - 0.5) / this.focalY;
    this.stepX = this.rightX / this.focalX;
    this.stepY = this.rightY / this.focalX;
    this.rayX = this.forwardX + this.upX * up + this.stepX * (0.5 - this.centreX);
    this.rayY = this.forwardY + this.upY * up + this.stepY * (0.5 - this.centreX);
    this.rayZ = this.forwardZ + this.upZ * up;
  }

  // These are small enough for the engine to inline, so shaders call them in their inner loops.

  /** The ray through pixel x of the chosen row. */
  rayXAt(x: number): number {
    return this.rayX + this.stepX * x;
  }

  rayYAt(x: number): number {
    return this.rayY + this.stepY * x;
  }

  /** The point at distance w along that ray. */
  pointX(x: number, w: number): number {
    return this.eyeX + this.rayXAt(x) * w;
  }

  pointY(x: number, w: number): number {
    return this.eyeY + this.rayYAt(x) * w;
  }

  pointZ(w: number): number {
    return this.eyeZ + this.rayZ * w;
  }
}
