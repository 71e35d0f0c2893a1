// Mesa's software OpenGL (llvmpipe), through Debian's libosmesa6: the yardstick of the conformance
// tests and of a benchmark. Nothing that ships uses it.
import type { Image } from "../../src/core/grid.ts";
import { lacks } from "./needs.ts";

const LIBRARY = "libOSMesa.so.8";

const call = <const P extends readonly Deno.NativeType[]>(...parameters: P) =>
  ({ parameters, result: "void" }) as const;
const ask = <const R extends Deno.NativeType, const P extends readonly Deno.NativeType[]>(
  result: R,
  ...parameters: P
) => ({ parameters, result }) as const;

const SYMBOLS = {
  OSMesaCreateContextExt: ask("pointer", "u32", "i32", "i32", "i32", "pointer"),
  OSMesaMakeCurrent: ask("u8", "pointer", "buffer", "u32", "i32", "i32"),
  OSMesaDestroyContext: call("pointer"),
  glActiveTexture: call("u32"),
  glAttachShader: call("u32", "u32"),
  glBindAttribLocation: call("u32", "u32", "buffer"),
  glBindBuffer: call("u32", "u32"),
  glBindTexture: call("u32", "u32"),
  glBlendColor: call("f32", "f32", "f32", "f32"),
  glBlendEquationSeparate: call("u32", "u32"),
  glBlendFuncSeparate: call("u32", "u32", "u32", "u32"),
  glBufferData: call("u32", "isize", "buffer", "u32"),
  glClear: call("u32"),
  glClearColor: call("f32", "f32", "f32", "f32"),
  glClearDepth: call("f64"),
  glClearStencil: call("i32"),
  glColorMask: call("u8", "u8", "u8", "u8"),
  glCompileShader: call("u32"),
  glCreateProgram: ask("u32"),
  glCreateShader: ask("u32", "u32"),
  glCullFace: call("u32"),
  glDepthFunc: call("u32"),
  glDepthMask: call("u8"),
  glDisable: call("u32"),
  glDrawArrays: call("u32", "i32", "i32"),
  glDrawElements: call("u32", "i32", "u32", "usize"),
  glEnable: call("u32"),
  glEnableVertexAttribArray: call("u32"),
  glFinish: call(),
  glFrontFace: call("u32"),
  glGenBuffers: call("i32", "buffer"),
  glGenTextures: call("i32", "buffer"),
  glGenerateMipmap: call("u32"),
  glGetError: ask("u32"),
  glGetProgramInfoLog: call("u32", "i32", "pointer", "buffer"),
  glGetProgramiv: call("u32", "u32", "buffer"),
  glGetShaderInfoLog: call("u32", "i32", "pointer", "buffer"),
  glGetString: ask("pointer", "u32"),
  glGetUniformLocation: ask("i32", "u32", "buffer"),
  glLinkProgram: call("u32"),
  glPixelStorei: call("u32", "i32"),
  glPolygonOffset: call("f32", "f32"),
  glReadPixels: call("i32", "i32", "i32", "i32", "u32", "u32", "buffer"),
  glScissor: call("i32", "i32", "i32", "i32"),
  glShaderSource: call("u32", "i32", "buffer", "pointer"),
  glStencilFunc: call("u32", "i32", "u32"),
  glStencilMask: call("u32"),
  glStencilOp: call("u32", "u32", "u32"),
  glTexImage2D: call("u32", "i32", "i32", "i32", "i32", "i32", "u32", "u32", "buffer"),
  glTexParameteri: call("u32", "u32", "i32"),
  glUniform1i: call("i32", "i32"),
  glUniform4f: call("i32", "f32", "f32", "f32", "f32"),
  glUniformMatrix4fv: call("i32", "i32", "u8", "buffer"),
  glUseProgram: call("u32"),
  glVertexAttribPointer: call("u32", "i32", "u32", "u8", "i32", "usize"),
  glViewport: call("i32", "i32", "i32", "i32"),
} as const;

export const GL = {
  ALWAYS: 0x207,
  ARRAY_BUFFER: 0x8892,
  BACK: 0x405,
  BLEND: 0xbe2,
  CCW: 0x901,
  CLAMP_TO_EDGE: 0x812f,
  CLIP_DISTANCE0: 0x3000,
  COLOR_BUFFER_BIT: 0x4000,
  CONSTANT_ALPHA: 0x8003,
  CONSTANT_COLOR: 0x8001,
  CULL_FACE: 0xb44,
  CW: 0x900,
  DECR: 0x1e03,
  DECR_WRAP: 0x8508,
  DEPTH_BUFFER_BIT: 0x100,
  DEPTH_COMPONENT: 0x1902,
  DEPTH_TEST: 0xb71,
  DITHER: 0xbd0,
  DST_ALPHA: 0x304,
  DST_COLOR: 0x306,
  ELEMENT_ARRAY_BUFFER: 0x8893,
  EQUAL: 0x202,
  FLOAT: 0x1406,
  FRAGMENT_SHADER: 0x8b30,
  FRONT: 0x404,
  FUNC_ADD: 0x8006,
  FUNC_REVERSE_SUBTRACT: 0x800b,
  FUNC_SUBTRACT: 0x800a,
  GEQUAL: 0x206,
  GREATER: 0x204,
  INCR: 0x1e02,
  INCR_WRAP: 0x8507,
  INVERT: 0x150a,
  KEEP: 0x1e00,
  LEQUAL: 0x203,
  LESS: 0x201,
  LINEAR: 0x2601,
  LINEAR_MIPMAP_LINEAR: 0x2703,
  LINEAR_MIPMAP_NEAREST: 0x2701,
  LINES: 0x1,
  LINK_STATUS: 0x8b82,
  MAX: 0x8008,
  MIN: 0x8007,
  MIRRORED_REPEAT: 0x8370,
  NEAREST: 0x2600,
  NEVER: 0x200,
  NOTEQUAL: 0x205,
  ONE: 1,
  ONE_MINUS_CONSTANT_ALPHA: 0x8004,
  ONE_MINUS_CONSTANT_COLOR: 0x8002,
  ONE_MINUS_DST_ALPHA: 0x305,
  ONE_MINUS_DST_COLOR: 0x307,
  ONE_MINUS_SRC_ALPHA: 0x303,
  ONE_MINUS_SRC_COLOR: 0x301,
  PACK_ALIGNMENT: 0xd05,
  POLYGON_OFFSET_FILL: 0x8037,
  RENDERER: 0x1f01,
  REPEAT: 0x2901,
  REPLACE: 0x1e01,
  RGBA8: 0x8058,
  RGBA: 0x1908,
  SCISSOR_TEST: 0xc11,
  SRC_ALPHA: 0x302,
  SRC_ALPHA_SATURATE: 0x308,
  SRC_COLOR: 0x300,
  STATIC_DRAW: 0x88e4,
  STENCIL_BUFFER_BIT: 0x400,
  STENCIL_INDEX: 0x1901,
  STENCIL_TEST: 0xb90,
  TEXTURE0: 0x84c0,
  TEXTURE_2D: 0xde1,
  TEXTURE_MAG_FILTER: 0x2800,
  TEXTURE_MIN_FILTER: 0x2801,
  TEXTURE_WRAP_S: 0x2802,
  TEXTURE_WRAP_T: 0x2803,
  TRIANGLES: 0x4,
  UNSIGNED_BYTE: 0x1401,
  UNSIGNED_INT: 0x1405,
  UNSIGNED_SHORT: 0x1403,
  VERSION: 0x1f02,
  VERTEX_SHADER: 0x8b31,
  ZERO: 0,
} as const;

// Opened once and never closed: Mesa's threads outlive its contexts.
const library = (() => {
  try {
    return Deno.dlopen(LIBRARY, SYMBOLS);
  } catch {
    return null;
  }
})();

export const hasOsmesa = library !== null;
export const lacksOsmesa = lacks(hasOsmesa);

const cString = (text: string) => new TextEncoder().encode(text + "\0");

/** A current context with 8-bit RGBA, 24-bit depth and 8-bit stencil. Its row 0 is the bottom. */
export class Mesa {
  readonly gl: Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];
  readonly width: number;
  readonly height: number;
  /** The colour buffer, valid after `glFinish`. */
  readonly pixels: Uint8Array<ArrayBuffer>;
  readonly #context: Deno.PointerValue;

  constructor(width: number, height: number) {
    if (!library) throw new Error(`${LIBRARY} is missing: install libosmesa6.`);
    const gl = this.gl = library.symbols;
    this.width = width;
    this.height = height;
    this.pixels = new Uint8Array(new ArrayBuffer(width * height * 4));
    this.#context = gl.OSMesaCreateContextExt(GL.RGBA, 24, 8, 0, null);
    if (!gl.OSMesaMakeCurrent(this.#context, this.pixels, GL.UNSIGNED_BYTE, width, height)) {
      throw new Error(`OSMesa refused a ${width} × ${height} context.`);
    }
    gl.glViewport(0, 0, width, height);
    gl.glDisable(GL.DITHER);
    gl.glPixelStorei(GL.PACK_ALIGNMENT, 1);
  }

  get name(): string {
    const text = (id: number) => Deno.UnsafePointerView.getCString(this.gl.glGetString(id)!);
    return `${text(GL.RENDERER)}, OpenGL ${text(GL.VERSION)}`;
  }

  toggle(capability: number, on: boolean) {
    if (on) this.gl.glEnable(capability);
    else this.gl.glDisable(capability);
  }

  /** Links GLSL 1.30. `attributes` get the locations 0, 1 and so on. */
  program(vertex: string, fragment: string, attributes: string[]): number {
    const gl = this.gl, program = gl.glCreateProgram(), log = new Uint8Array(4096);
    const readLog = () => new TextDecoder().decode(log.subarray(0, log.indexOf(0)));
    let complaints = "";
    for (
      const [kind, text] of [[GL.VERTEX_SHADER, vertex], [GL.FRAGMENT_SHADER, fragment]] as const
    ) {
      const shader = gl.glCreateShader(kind), source = cString(`#version 130\n${text}`);
      const address = Deno.UnsafePointer.value(Deno.UnsafePointer.of(source));
      gl.glShaderSource(shader, 1, BigUint64Array.of(address), null);
      gl.glCompileShader(shader);
      gl.glGetShaderInfoLog(shader, log.length, null, log);
      complaints += readLog();
      gl.glAttachShader(program, shader);
    }
    attributes.forEach((name, index) => gl.glBindAttribLocation(program, index, cString(name)));
    gl.glLinkProgram(program);
    const linked = new Int32Array(1);
    gl.glGetProgramiv(program, GL.LINK_STATUS, linked);
    gl.glGetProgramInfoLog(program, log.length, null, log);
    if (!linked[0]) throw new Error(complaints + readLog());
    return program;
  }

  uniform(program: number, name: string): number {
    return this.gl.glGetUniformLocation(program, cString(name));
  }

  /** Makes a buffer and leaves it bound. */
  buffer(kind: number, data: ArrayBufferView<ArrayBuffer>): number {
    const name = new Uint32Array(1);
    this.gl.glGenBuffers(1, name);
    this.gl.glBindBuffer(kind, name[0]);
    this.gl.glBufferData(kind, BigInt(data.byteLength), data, GL.STATIC_DRAW);
    return name[0];
  }

  /** Puts an image on a texture unit, with its mipmaps. If it comes alone, Mesa makes them. */
  texture(unit: number, levels: Image[], minify: number, wrap: number) {
    const gl = this.gl, name = new Uint32Array(1);
    gl.glGenTextures(1, name);
    gl.glActiveTexture(GL.TEXTURE0 + unit);
    gl.glBindTexture(GL.TEXTURE_2D, name[0]);
    levels.forEach(({ width, height, data }, level) => {
      const format = [GL.RGBA, GL.UNSIGNED_BYTE, new Uint8Array(data)] as const;
      gl.glTexImage2D(GL.TEXTURE_2D, level, GL.RGBA8, width, height, 0, ...format);
    });
    if (levels.length === 1) gl.glGenerateMipmap(GL.TEXTURE_2D);
    const magnify = minify === GL.NEAREST ? GL.NEAREST : GL.LINEAR;
    gl.glTexParameteri(GL.TEXTURE_2D, GL.TEXTURE_MIN_FILTER, minify);
    gl.glTexParameteri(GL.TEXTURE_2D, GL.TEXTURE_MAG_FILTER, magnify);
    gl.glTexParameteri(GL.TEXTURE_2D, GL.TEXTURE_WRAP_S, wrap);
    gl.glTexParameteri(GL.TEXTURE_2D, GL.TEXTURE_WRAP_T, wrap);
  }

  /** Copies of the three buffers. Throws if any call so far was in error. */
  read() {
    const { gl, width, height } = this, count = width * height;
    const data = new Uint8Array(count * 4), stencil = new Uint8Array(count);
    const depth = new Float32Array(count);
    gl.glReadPixels(0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, data);
    gl.glReadPixels(0, 0, width, height, GL.DEPTH_COMPONENT, GL.FLOAT, depth);
    gl.glReadPixels(0, 0, width, height, GL.STENCIL_INDEX, GL.UNSIGNED_BYTE, stencil);
    const error = gl.glGetError();
    if (error !== 0) throw new Error(`OpenGL error 0x${error.toString(16)}.`);
    return { width, height, data, depth, stencil };
  }

  [Symbol.dispose]() {
    this.gl.OSMesaDestroyContext(this.#context);
  }
}
