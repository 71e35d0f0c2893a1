import { IDENTITY, invert, type Matrix4, multiply, type Vector3 } from "../../math/matrix.ts";
import { clamp, length, lerp } from "../../math/scalar.ts";
import { indexIn } from "./attributes.ts";
import { type Color, colorBytes, depthAt, type DepthBuffer } from "./framebuffer.ts";
import { layoutOf } from "./interpolator.ts";
import { findMistakes, isNumbers, type Kind, report, type Shape } from "./mistakes.ts";
import { READS_POSITION, type Run, type Shader } from "./run.ts";
import { COLOR, MATRIX } from "./shapes.ts";
import { Texture } from "./texture.ts";

/** The surface and the light of a {@linkcode litShader}. */
export interface LitOptions {
  /** The direction towards the light, in the world. */
  readonly light: Vector3;
  /** The share of the light that reaches every face, from 0 to 1. Default 0.2. */
  readonly ambient?: number;
  /** The surface's colour. Default white. */
  readonly color?: Color;
  /** Multiplies the colour. It is read at the attribute "uv". */
  readonly texture?: Texture;
  /** Takes the mesh's positions into the world. Default: they are in it already. */
  readonly model?: Matrix4;
  /** A shadow map: z/w depth as the light sees it, and the transform of the world that drew it. */
  readonly shadow?: { readonly map: DepthBuffer; readonly transform: Matrix4 };
}

const LIGHT: Kind = {
  expected: "a direction, [x, y, z]",
  accepts: (value) => isNumbers(value, 3, 3) && length(value[0], value[1], value[2]) > 0,
};
const MAP: Kind = {
  expected: "a Framebuffer",
  accepts: (value) => Object(value).depth?.length > 0,
};

const OPTIONS: Shape = {
  example: "{ light: [0, 1, 0] }",
  members: {
    light: null,
    ambient: {
      expected: "a number from 0 to 1",
      accepts: (value) => typeof value === "number" && value >= 0 && value <= 1,
    },
    color: COLOR,
    texture: { expected: "a Texture", accepts: (value) => value instanceof Texture },
    model: MATRIX,
    shadow: { example: "{ map, transform }", members: { map: null, transform: null } },
  },
  aliases: { light: "direction lightDirection sun", texture: "map", shadow: "shadowMap" },
};

function checkOptions(options: LitOptions): void {
  report(findMistakes("litShader's options", options, OPTIONS), true);
  const { light, shadow } = options, mistakes = findMistakes("light", light, LIGHT);
  if (shadow) {
    findMistakes("shadow.map", shadow.map, MAP, mistakes);
    findMistakes("shadow.transform", shadow.transform, MATRIX, mistakes);
  }
  report(mistakes, true);
}

/** The normal of the side from which a triangle's corners run counter-clockwise, of any length. */
function faceNormal(run: Run, pixel: number, position: number, size: number): Vector3 {
  const along = (k: number): number => k < size ? run.slopeX(pixel, position + k) : 0;
  const down = (k: number): number => k < size ? run.slopeY(pixel, position + k) : 0;
  const cross = (a: number, b: number): number =>
    (down(a) * along(b) - down(b) * along(a)) * (run.front ? 1 : -1);
  return [cross(1, 2), cross(2, 0), cross(0, 1)];
}

/**
 * How much of the light reaches a point, from 0 to 1. As in OpenGL's `sampler2DShadow`, the four
 * nearest depths are each compared, and the results are blended. What the map doesn't show is lit.
 */
function daylight(map: DepthBuffer, m: Matrix4, x: number, y: number, z: number): number {
  const w = m[3] * x + m[7] * y + m[11] * z + m[15];
  const u = (1 + (m[0] * x + m[4] * y + m[8] * z + m[12]) / w) / 2;
  const v = (1 - (m[1] * x + m[5] * y + m[9] * z + m[13]) / w) / 2;
  if (!(w > 0 && u >= 0 && u <= 1 && v >= 0 && v <= 1)) return 1;
  const depth = Math.fround(clamp((1 + (m[2] * x + m[6] * y + m[10] * z + m[14]) / w) / 2, 0, 1));
  const across = u * map.width - 0.5, down = v * map.height - 0.5;
  const column = Math.floor(across), row = Math.floor(down);
  const inRow = (at: number): number =>
    lerp(
      depth <= depthAt(map, column, at) ? 1 : 0,
      depth <= depthAt(map, column + 1, at) ? 1 : 0,
      across - column,
    );
  return lerp(inRow(row), inRow(row + 1), down - row);
}

/**
 * A shader for a matt surface under one distant light: colour × (ambient + (1 − ambient) × cosine
 * × shadow). It reads the attributes "normal" and "color" if the mesh has them; without normals,
 * each face is flat.
 *
 * ```ts
 * import { drawTriangles, Framebuffer, litShader } from "@ridgewalk/ridgewalk/raster";
 * import { assertPixel } from "@ridgewalk/ridgewalk/testing";
 *
 * const target = new Framebuffer(4, 4);
 * const shader = litShader({ light: [0, 3, 4], ambient: 0, color: [200, 100, 0] });
 * drawTriangles(target, { positions: [-1, -1, 0, 3, -1, 0, -1, 3, 0] }, { shader });
 * assertPixel(target, 1, 1, [160, 80, 0]);
 * ```
 */
export function litShader(options: LitOptions): Shader {
  checkOptions(options);
  const { light, ambient = 0.2, texture, model = IDENTITY, shadow } = options;
  const tint = colorBytes(options.color ?? [255, 255, 255]);
  const [lightX, lightY, lightZ] = Array.from(light, (part) => part / length(...light));
  // Normals are turned by the transpose of this, which keeps them upright on a stretched surface.
  const n = invert(model), toShadow = multiply(shadow?.transform ?? IDENTITY, model);

  const shader = (run: Run): void => {
    const layout = layoutOf(run), { colors } = run;
    const position = indexIn(layout, "position", 0), { size } = layout.get("position")!;
    const normal = layout.has("normal") ? indexIn(layout, "normal", 2) - 2 : -1;
    const color = layout.get("color");
    if (color) indexIn(layout, "color", 2);
    texture?.paint(run);
    for (let i = 0; i < run.length; i++) {
      let x = 0, y = 0, z = 0;
      if (normal >= 0) {
        x = run.attribute(i, normal);
        y = run.attribute(i, normal + 1);
        z = run.attribute(i, normal + 2);
      }
      if (x === 0 && y === 0 && z === 0) [x, y, z] = faceNormal(run, i, position, size);
      const worldX = n[0] * x + n[1] * y + n[2] * z, worldY = n[4] * x + n[5] * y + n[6] * z;
      const worldZ = n[8] * x + n[9] * y + n[10] * z;
      const facing = worldX * lightX + worldY * lightY + worldZ * lightZ;
      let direct = facing > 0 ? facing / length(worldX, worldY, worldZ) : 0;
      if (shadow && direct > 0) {
        x = run.attribute(i, position);
        y = run.attribute(i, position + 1);
        z = size > 2 ? run.attribute(i, position + 2) : 0;
        direct *= daylight(shadow.map, toShadow, x, y, z);
      }
      const brightness = ambient + (1 - ambient) * direct;
      for (let c = 0; c < 4; c++) {
        const own = color && c < color.size ? run.attribute(i, color.first + c) / 255 : 1;
        colors[4 * i + c] *= tint[c] / 255 * own * (c < 3 ? brightness : 1);
      }
    }
  };
  READS_POSITION.add(shader);
  return shader;
}
