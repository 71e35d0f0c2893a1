import { cosDeg, sinDeg, tanDeg } from "../math/portable.ts";
import type { Terrain } from "../terrain/terrain.ts";
import type { View } from "./view.ts";

/**
 * A camera in ground space (x east, y south, z up), aimed at a picture. It never rolls, so `right`
 * is level and every ray of a row rises alike. A ray is scaled to w = 1, where w is distance along
 * `forward`: what a pixel shows is at eye + w × ray.
 */
export class Projection {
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

  /** The ray through pixel x of the row last chosen is (rayX + x·stepX, rayY + x·stepY, rayZ). */
  rayX: number = 0.5;
  rayY: number = 0.5;
  rayZ: number = 0.5;
  stepX: number = 0.5;
  stepY: number = 0.5;

  aim(terrain: Terrain, view: View, width: number, height: number, pixelAspect: number): void {
    const { col, row, alt, heading, pitch } = view.camera;
    const sinH = sinDeg(heading),
      cosH = cosDeg(heading),
      sinP = sinDeg(pitch),
      cosP = cosDeg(pitch);
    this.eyeX = (col - terrain.col0) * terrain.cellX;
    this.eyeY = (row - terrain.row0) * terrain.cellY;
    this.eyeZ = alt * terrain.zScale;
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
    this.large = this.focalY > 400;
  }

  /** Becomes `main` reflected in the plane z = `level`. Its pixel x stands for `main`'s pixel 2x. */
  reflect(main: Projection, level: number): void {
    Object.assign(this, main);
    this.eyeZ = 2 * level - main.eyeZ;
    this.forwardZ = -main.forwardZ;
    this.upZ = -main.upZ;
    this.focalX = main.focalX / 2;
    this.centreX = main.centreX / 2 + 0.25;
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
