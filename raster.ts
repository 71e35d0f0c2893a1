/**
 * A software rasteriser that follows OpenGL's rules and draws the same bytes on every machine. It
 * imports no package and nothing of any runtime, so it runs in any engine and through any bundler.
 * Shaders are JavaScript functions: it doesn't run WebGL or GLSL.
 *
 * ```ts
 * import { drawTriangles, flatShader, Framebuffer } from "@ridgewalk/ridgewalk/raster";
 * import { assertPixel } from "@ridgewalk/ridgewalk/testing";
 *
 * const target = new Framebuffer(64, 64, { strict: true });
 * const triangle = { positions: [-1, -1, 0, 1, -1, 0, 0, 1, 0] };
 * drawTriangles(target, triangle, { shader: flatShader([255, 128, 0]) });
 * assertPixel(target, 32, 32, [255, 128, 0]);
 * ```
 *
 * @module
 */

export type { Image } from "./src/core/grid.ts";
export {
  invert,
  lookAt,
  type Matrix4,
  multiply,
  orthographic,
  perspective,
  rotation,
  scaling,
  transformPoint,
  translation,
  type Vector3,
} from "./src/math/matrix.ts";
export type { Mesh, NamedAttributes, VertexFunction } from "./src/raster/gl/attributes.ts";
export { drawLines, drawTriangles } from "./src/raster/gl/draw.ts";
export type { DrawCounts } from "./src/raster/gl/fragments.ts";
export {
  type ClearValues,
  type Color,
  type DepthBuffer,
  Framebuffer,
  sampleDepth,
} from "./src/raster/gl/framebuffer.ts";
export { type LitOptions, litShader } from "./src/raster/gl/lit.ts";
export { flatShader, type Run, type Shader } from "./src/raster/gl/run.ts";
export type {
  BlendEquation,
  BlendFactor,
  BlendRule,
  BlendState,
  Comparison,
  DepthState,
  DrawState,
  PolygonOffset,
  Rectangle,
  StencilOperation,
  StencilState,
} from "./src/raster/gl/state.ts";
export { flipY, Texture, type TextureOptions, textureShader } from "./src/raster/gl/texture.ts";
