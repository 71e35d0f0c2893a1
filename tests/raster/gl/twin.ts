// One picture drawn twice: by the rasteriser, and by OpenGL on llvmpipe.
import type { Image } from "../../../src/core/grid.ts";
import { drawLines, drawTriangles } from "../../../src/raster/gl/draw.ts";
import { Framebuffer } from "../../../src/raster/gl/framebuffer.ts";
import type { BlendState, DrawState } from "../../../src/raster/gl/state.ts";
import { Texture, type TextureOptions, textureShader } from "../../../src/raster/gl/texture.ts";
import { GL, Mesa } from "../../support/osmesa.ts";
import { COMPARISONS, EQUATIONS, FACTORS, meshOf, OPERATIONS, runShader } from "./cases.ts";
import type { Vertex } from "./oracle.ts";

export const WIDTH = 64, HEIGHT = 48;

/** Vertices have four attributes: a colour, or u and v first if there is a texture. */
export type TwinState = Omit<DrawState, "shader" | "transform" | "blend"> & {
  blend?: BlendState;
  texture?: { image: Image } & Required<TextureOptions>;
  /** Discards pixels with less red. */
  cutoff?: number;
  lines?: boolean;
};

// OpenGL's rows count from the bottom, and llvmpipe's fill rule with them. Drawn upside down, its
// row 0 is our row 0.
const VERTEX = `
  in vec4 position, given;
  out vec4 value;
  void main() { gl_Position = position * vec4(1, -1, 1, 1); value = given; }`;
const FRAGMENT = `
  uniform sampler2D picture;
  uniform vec4 mode;
  in vec4 value;
  void main() {
    gl_FragColor = mode.x > 0.0 ? texture(picture, value.xy) : value / 255.0;
    if (value.x < mode.y) discard;
  }`;

const FILTERS = { nearest: GL.NEAREST, bilinear: GL.LINEAR, trilinear: GL.LINEAR_MIPMAP_LINEAR };
const WRAPS = { repeat: GL.REPEAT, clamp: GL.CLAMP_TO_EDGE, mirror: GL.MIRRORED_REPEAT };

/** Means of four, of a square with a side of 2ⁿ. Mesa's own mipmaps brighten level by level. */
function mipmaps(image: Image): Image[] {
  const side = image.width / 2;
  if (side < 1) return [image];
  const data = new Uint8Array(side * side * 4).map((_, i) => {
    const at = Math.floor(i / 4 / side) * side * 16 + (i >> 2) % side * 8 + i % 4;
    return [0, 4, side * 8, side * 8 + 4].reduce((sum, step) => sum + image.data[at + step], 2) >>
      2;
  });
  return [image, ...mipmaps({ width: side, height: side, data })];
}

export class Twin {
  readonly ours = new Framebuffer(WIDTH, HEIGHT);
  readonly #mesa = new Mesa(WIDTH, HEIGHT);
  readonly #program = this.#mesa.program(VERTEX, FRAGMENT, ["position", "given"]);

  clear(color: [number, number, number, number] = [0, 0, 0, 255], depth = 1, stencil = 0) {
    const gl = this.#mesa.gl;
    this.ours.clear({ color, depth, stencil });
    gl.glDisable(GL.SCISSOR_TEST);
    gl.glDepthMask(1);
    gl.glStencilMask(255);
    gl.glClearColor(color[0] / 255, color[1] / 255, color[2] / 255, color[3] / 255);
    gl.glClearDepth(depth);
    gl.glClearStencil(stencil);
    gl.glClear(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT);
  }

  draw(primitives: Vertex[][], state: TwinState = {}) {
    const mesa = this.#mesa, gl = mesa.gl, { texture, cutoff = -1e9, lines, ...rest } = state;
    const vertices = primitives.map((corners) => corners.map((vertex) => vertex.map(Math.fround)));
    const shader = texture
      ? textureShader(new Texture(texture.image, { filter: texture.filter, wrap: texture.wrap }))
      : runShader((color) => color[0] < cutoff ? null : color, 4);
    (lines ? drawLines : drawTriangles)(this.ours, meshOf(vertices), { ...rest, shader });

    gl.glUseProgram(this.#program);
    gl.glUniform4f(mesa.uniform(this.#program, "mode"), texture ? 1 : 0, cutoff, 0, 0);
    if (texture) {
      const levels = texture.filter === "trilinear" ? mipmaps(texture.image) : [texture.image];
      mesa.texture(0, levels, FILTERS[texture.filter], WRAPS[texture.wrap]);
    }
    this.#configure(state);
    mesa.buffer(GL.ARRAY_BUFFER, Float32Array.from(vertices.flat(2)));
    for (const index of [0, 1]) {
      gl.glEnableVertexAttribArray(index);
      gl.glVertexAttribPointer(index, 4, GL.FLOAT, 0, 32, BigInt(index * 16));
    }
    gl.glDrawArrays(lines ? GL.LINES : GL.TRIANGLES, 0, vertices.flat().length);
  }

  theirs() {
    return this.#mesa.read();
  }

  #configure({ depth, stencil, blend, cull = "none", scissor, polygonOffset }: TwinState) {
    const mesa = this.#mesa, gl = mesa.gl;
    mesa.toggle(GL.DEPTH_TEST, depth !== undefined);
    gl.glDepthFunc(COMPARISONS[depth?.test ?? "less"]);
    gl.glDepthMask(depth?.write === false ? 0 : 1);
    mesa.toggle(GL.POLYGON_OFFSET_FILL, polygonOffset !== undefined);
    gl.glPolygonOffset(polygonOffset?.factor ?? 0, polygonOffset?.units ?? 0);

    mesa.toggle(GL.STENCIL_TEST, stencil !== undefined);
    const { test = "always", reference = 0, readMask = 255, writeMask = 255 } = stencil ?? {};
    const { fail = "keep", depthFail = "keep", pass = "keep" } = stencil ?? {};
    gl.glStencilFunc(COMPARISONS[test], reference, readMask);
    gl.glStencilMask(writeMask);
    gl.glStencilOp(OPERATIONS[fail], OPERATIONS[depthFail], OPERATIONS[pass]);

    mesa.toggle(GL.BLEND, blend !== undefined);
    if (blend) {
      const { alpha = blend, constant: [r, g, b, a = 255] = [0, 0, 0, 0] } = blend;
      gl.glBlendColor(r / 255, g / 255, b / 255, a / 255);
      gl.glBlendEquationSeparate(
        EQUATIONS[blend.equation ?? "add"],
        EQUATIONS[alpha.equation ?? "add"],
      );
      gl.glBlendFuncSeparate(
        FACTORS[blend.source],
        FACTORS[blend.destination],
        FACTORS[alpha.source],
        FACTORS[alpha.destination],
      );
    }

    mesa.toggle(GL.CULL_FACE, cull !== "none");
    gl.glFrontFace(GL.CW);
    gl.glCullFace(cull === "front" ? GL.FRONT : GL.BACK);
    mesa.toggle(GL.SCISSOR_TEST, scissor !== undefined);
    if (scissor) gl.glScissor(scissor.x, scissor.y, scissor.width, scissor.height);
  }

  [Symbol.dispose]() {
    this.#mesa[Symbol.dispose]();
  }
}
