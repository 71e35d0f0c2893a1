// What each argument of the rasteriser looks like, and what WebGL, WebGPU, three.js and regl call
// its parts.

import { isList, isNumbers, type Kind, type Shape } from "./mistakes.ts";

export const SWITCH: Kind = {
  expected: "true or false",
  accepts: (value) => typeof value === "boolean",
};
const NUMBER: Kind = { expected: "a number", accepts: (value) => Number.isFinite(value) };

/** `condition && state` leaves a stage off. */
const isOff = (value: unknown): boolean => value === false || value === null;

/** Whether a colour runs from 0 to 1 as OpenGL's do, or has such an alpha as CSS's do. */
function isUnitColor([red, green, blue, alpha]: number[]): boolean {
  if (alpha > 0 && alpha < 1) return true;
  if (Math.max(red, green, blue) > 1 || alpha > 1) return false;
  return alpha === 1 || ![red, green, blue].every(Number.isInteger);
}

export const COLOR: Kind = {
  expected: "[red, green, blue] or [red, green, blue, alpha], each from 0 to 255",
  accepts(value: unknown): boolean {
    if (!isList(value) || value.length > 4) return false;
    const given = [value[0], value[1], value[2], value[3] ?? []].flat();
    return isNumbers(given, 3, 4) && !isUnitColor(given);
  },
};

export const MATRIX: Kind = {
  expected: "16 finite numbers, such as translation([x, y, z]) and multiply(a, b) give",
  accepts: (value) => isNumbers(value, 16, 16),
};

const isFlat = (value: unknown): boolean =>
  isList(value) && (value.length === 0 || typeof value[0] === "number");

export const FLAT: Kind = { expected: "one flat array of numbers", accepts: isFlat };

export const MESH: Shape = {
  example: "{ positions, indices }",
  members: {
    positions: FLAT,
    positionSize: null,
    attributes: {
      expected: "one flat array of numbers, or such arrays by name",
      accepts: (value) => isFlat(value) || typeof value === "object" && !isList(value),
    },
    indices: null,
    // These describe a model, and are not for the rasteriser to read.
    name: null,
    parts: null,
    material: null,
  },
  aliases: {
    positions: "vertices points",
    positionSize: "size itemSize dimensions",
    indices: "index indexes elements cells faces triangles",
    "attributes: { uv }": "uv uvs texcoords",
    "attributes: { normal }": "normals",
    "attributes: { color }": "colors",
  },
};

const BLEND_RULE: Shape = {
  example: '{ source: "one", destination: "zero" }',
  members: { source: null, destination: null, equation: null },
  aliases: {
    source: "src srcFactor sfactor srcRGB",
    destination: "dst dest dstFactor dfactor dstRGB",
    equation: "op operation mode",
  },
};

export const STATE: Shape = {
  example: "{ shader, depth: {} }",
  members: {
    vertex: {
      expected: "a JavaScript function, such as ({ position }) => ({ position })",
      accepts: (value) => typeof value === "function" || isOff(value),
    },
    transform: MATRIX,
    shader: {
      expected: "a JavaScript function, such as flatShader(color) gives",
      accepts: (value) => typeof value === "function" || value === null,
    },
    depth: {
      example: '{} or { test: "less" }, or be left out',
      members: { test: null, write: SWITCH, mode: null },
      aliases: {
        test: "func function compare depthCompare",
        write: "mask depthWrite depthWriteEnabled",
        "depth: {}": "enable enabled",
        "state.polygonOffset": "offset bias polygonOffset",
      },
    },
    polygonOffset: {
      example: "{ factor: 1, units: 1 }",
      members: { factor: NUMBER, units: NUMBER },
      aliases: { factor: "slope slopeScale", units: "constant bias" },
      allows: isOff,
    },
    stencil: {
      example: '{ test: "equal", reference: 1 }',
      members: {
        test: null,
        reference: null,
        readMask: null,
        writeMask: null,
        fail: null,
        depthFail: null,
        pass: null,
      },
      aliases: {
        test: "func function compare cmp",
        reference: "ref value",
        readMask: "funcMask valueMask",
        writeMask: "mask",
        fail: "sfail failOp",
        depthFail: "zfail dpfail depthFailOp",
        pass: "op zpass dppass passOp",
      },
      allows: isOff,
    },
    blend: {
      example: '{ source: "one", destination: "one" }, or "alpha" or "add"',
      members: { ...BLEND_RULE.members, alpha: BLEND_RULE, constant: COLOR },
      aliases: { ...BLEND_RULE.aliases, constant: "color", alpha: "srcAlpha dstAlpha" },
      allows: (value) => isOff(value) || typeof value === "string",
    },
    cull: null,
    scissor: {
      example: "{ x: 0, y: 0, width: 8, height: 8 }",
      members: { x: null, y: null, width: null, height: null },
      aliases: { x: "left", y: "top", width: "w", height: "h" },
      allows: (value) => value === null,
    },
    strict: SWITCH,
  },
  aliases: {
    vertex: "vert vertexShader",
    transform: "matrix mvp projection view model camera",
    shader: "frag fragment fragmentShader program material",
    "shader: flatShader(color)": "color",
    "shader: textureShader(texture)": "texture map",
    "depth: {}": "depthTest zTest zBuffer",
    "depth: { test }": "depthFunc depthCompare",
    "depth: { write }": "depthWrite depthMask",
    polygonOffset: "offset depthBias polygonOffsetFactor polygonOffsetUnits",
    "stencil: { test }": "stencilTest stencilFunc",
    "stencil: { reference }": "stencilRef",
    "stencil: { pass }": "stencilOp stencilWrite",
    "stencil: { writeMask }": "stencilMask",
    blend: "blending blendFunc blendMode transparent",
    cull: "culling cullFace cullMode side",
    scissor: "scissorTest clip",
  },
};

export const CLEAR: Shape = {
  example: "{ color: [255, 0, 0], depth: 1 }",
  members: {
    color: COLOR,
    depth: {
      expected: "a number",
      accepts: (value) => typeof value === "number" && !Number.isNaN(value),
    },
    stencil: {
      expected: "a whole number from 0 to 255",
      accepts: (value) => typeof value === "number" && value === (value & 255),
    },
    strict: SWITCH,
  },
  aliases: { color: "clearColor background r g b", depth: "clearDepth z" },
};

export const FRAMEBUFFER: Shape = { example: "{ strict: true }", members: { strict: SWITCH } };

export const TEXTURE: Shape = {
  example: '{ filter: "nearest" }',
  members: { filter: null, wrap: null, flipY: SWITCH, strict: SWITCH },
  aliases: {
    filter: "min mag minFilter magFilter mipmap generateMipmaps",
    wrap: "wrapS wrapT addressModeU addressModeV repeat",
  },
};
