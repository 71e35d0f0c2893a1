import type { Matrix4 } from "../../math/matrix.ts";
import type { VertexFunction } from "./attributes.ts";
import type { Color } from "./framebuffer.ts";
import type { Shader } from "./run.ts";

/** How the incoming value must compare with the stored one for a pixel to pass. */
export type Comparison =
  | "never"
  | "less"
  | "equal"
  | "lessEqual"
  | "greater"
  | "notEqual"
  | "greaterEqual"
  | "always";

/** The depth test. */
export interface DepthState {
  /** Default "less" under z/w and "greater" under 1/w: the nearer surface wins. */
  readonly test?: Comparison;
  /** Whether a pixel that passes stores its depth. Default true. */
  readonly write?: boolean;
  /**
   * What is stored. "z/w", the default, is OpenGL's: 0 at the near plane, 1 at the far one. "1/w"
   * is one over the distance along the view axis: clear it to 0. It stays precise at any distance,
   * and nothing is clipped by the far plane.
   */
  readonly mode?: "z/w" | "1/w";
}

/**
 * Moves a triangle's depth away from the eye, or towards it if negative, as `glPolygonOffset` does.
 * It keeps a shadow map from shading its own surfaces, and a decal from fighting with its wall.
 */
export interface PolygonOffset {
  /** Times the triangle's greatest change of depth from one pixel to the next. Default 0. */
  readonly factor?: number;
  /** Times the least step that depth is sure to resolve: 2⁻²³ under z/w. Default 0. */
  readonly units?: number;
}

/** What becomes of a stencil value. "increment" and "decrement" stop at 255 and 0. */
export type StencilOperation =
  | "keep"
  | "zero"
  | "replace"
  | "increment"
  | "decrement"
  | "invert"
  | "incrementWrap"
  | "decrementWrap";

/** The stencil test, and what each outcome does to the buffer. */
export interface StencilState {
  /** Compares `reference & readMask` with `stored & readMask`. Default "always". */
  readonly test?: Comparison;
  /** From 0 to 255; also what "replace" stores. Default 0. */
  readonly reference?: number;
  /** The bits that are compared. Default 255. */
  readonly readMask?: number;
  /** The bits that may change. Default 255. */
  readonly writeMask?: number;
  /** Where the stencil test fails. Default "keep". */
  readonly fail?: StencilOperation;
  /** Where the stencil test passes and the depth test fails. Default "keep". */
  readonly depthFail?: StencilOperation;
  /** Where both pass. Default "keep". */
  readonly pass?: StencilOperation;
}

/** What a colour is multiplied by. The source is the shader's; the destination is the buffer's. */
export type BlendFactor =
  | "zero"
  | "one"
  | "sourceColor"
  | "oneMinusSourceColor"
  | "sourceAlpha"
  | "oneMinusSourceAlpha"
  | "destinationColor"
  | "oneMinusDestinationColor"
  | "destinationAlpha"
  | "oneMinusDestinationAlpha"
  | "constantColor"
  | "oneMinusConstantColor"
  | "constantAlpha"
  | "oneMinusConstantAlpha"
  | "sourceAlphaSaturate";

/** Joins the two products. "subtract" is source less destination; "min" and "max" use no factors. */
export type BlendEquation = "add" | "subtract" | "reverseSubtract" | "min" | "max";

/** One of OpenGL's blend functions. */
export interface BlendRule {
  /** Multiplies the shader's colour. */
  readonly source: BlendFactor;
  /** Multiplies the buffer's colour. */
  readonly destination: BlendFactor;
  /** Default "add". */
  readonly equation?: BlendEquation;
}

/** How a shader's colour joins the colour that is there. */
export interface BlendState extends BlendRule {
  /** The rule for the alpha channel, if it is to differ. */
  readonly alpha?: BlendRule;
  /** The colour of the "constant" factors. Default transparent black. */
  readonly constant?: Color;
}

/** Whole pixels, from the top left corner. */
export interface Rectangle {
  /** The first column. */
  readonly x: number;
  /** The first row. */
  readonly y: number;
  /** Pixels across. */
  readonly width: number;
  /** Pixels down. */
  readonly height: number;
}

/** All that decides how a mesh is drawn. Nothing carries over from one draw to the next. */
export interface DrawState {
  /** Moves vertices, and gives them attributes. It is called once for each, before `transform`. */
  readonly vertex?: VertexFunction;
  /** Takes positions to OpenGL's clip space (y up). Default: they are in it already. */
  readonly transform?: Matrix4;
  /** Colours the pixels. Without one, only depth and stencil are drawn. */
  readonly shader?: Shader;
  /** Without it, depth is neither tested nor written. `{}` lets the nearest surface win. */
  readonly depth?: DepthState;
  /** Offsets the depth of triangles, before the test. Lines have none. */
  readonly polygonOffset?: PolygonOffset;
  /** Without it, the stencil buffer is neither tested nor written. */
  readonly stencil?: StencilState;
  /** Without it, colours replace. "alpha" lays them over by their alpha; "add" adds that much. */
  readonly blend?: "alpha" | "add" | BlendState;
  /** The faces to leave out. A front face is counter-clockwise in the picture. Default "none". */
  readonly cull?: "none" | "back" | "front";
  /** Only these pixels are touched. They get the values that they would get without it. */
  readonly scissor?: Rectangle;
  /** Throws for a misspelt key or a value of the wrong shape. Default: the target's setting. */
  readonly strict?: boolean;
}

/** `table[name]`, or an error that lists the names. Callers without types make such mistakes. */
export function choose<Name extends string, Value>(
  what: string,
  table: Readonly<Record<Name, Value>>,
  name: Name,
): Value {
  if (Object.hasOwn(table, name)) return table[name];
  throw new RangeError(
    `Unknown ${what} ${JSON.stringify(name)}; choose from ${Object.keys(table).join(", ")}.`,
  );
}
