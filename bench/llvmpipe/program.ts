// The landscape as a careful OpenGL programmer would draw it: static vertex buffers, chunks culled to
// the view and sorted from front to back, back faces culled, the sky last, a stencil mirror.
import type { Image } from "../../src/core/grid.ts";
import { bakedPart, lookOf } from "../../src/options/look.ts";
import { createColourMap, readLevel } from "../../src/raster/sampling/colour_map.ts";
import { Atmosphere } from "../../src/scene/light/atmosphere.ts";
import { type Lighting, surfaceSize } from "../../src/scene/light/lighting.ts";
import { bakeBand, BAND_BITS } from "../../src/scene/bake/surface.ts";
import { type Daylight, daylightAt } from "../../src/scene/light/daylight.ts";
import { waterColours } from "../../src/scene/outdoor/water_shader.ts";
import { Projection } from "../../src/scene/projection.ts";
import type { View } from "../../src/scene/view.ts";
import type { World } from "../../src/scene/world.ts";
import type { SceneImages } from "../../src/terrain/source.ts";
import { inColour } from "../../tests/support/landscape.ts";
import { GL, type Mesa } from "../../tests/support/osmesa.ts";
import {
  type Chunk,
  type Range,
  simplifiedMesh,
  TriangleMesh,
  uniformMesh,
  wallMesh,
  type Window,
} from "./meshes.ts";
import { SHADERS } from "./shaders.ts";

/** Every nth sample; or Ridgewalk's triangles, with or without those that hills hide. */
export type Geometry = 1 | 4 | "simplified" | "visible";

const SAMPLERS = ["surface", "detail", "waves", "clouds"];
/** Pixels between the sky's vertices. */
const SKY_COLUMN = 64, SKY_ROW = 24;
const WALL = [0.34, 0.3, 0.25, 1];

type Uniforms = Record<string, readonly number[]>;

/** A vertex buffer and an index buffer. */
class Buffers {
  chunks: readonly Chunk[] = [];
  whole: Range = { first: 0, count: 0 };
  readonly #mesa: Mesa;
  readonly #names = new Uint32Array(2);

  constructor(mesa: Mesa) {
    this.#mesa = mesa;
    mesa.gl.glGenBuffers(2, this.#names);
  }

  load({ positions, indices, chunks }: TriangleMesh): this {
    this.bind();
    const gl = this.#mesa.gl, size = (list: number[]): bigint => BigInt(list.length * 4);
    gl.glBufferData(GL.ARRAY_BUFFER, size(positions), new Float32Array(positions), GL.STATIC_DRAW);
    gl.glBufferData(
      GL.ELEMENT_ARRAY_BUFFER,
      size(indices),
      new Uint32Array(indices),
      GL.STATIC_DRAW,
    );
    this.chunks = chunks;
    this.whole = { first: 0, count: indices.length };
    return this;
  }

  /** A vertex is a position; with `coloured`, a place on screen and a colour. */
  bind(coloured = false): void {
    const gl = this.#mesa.gl;
    gl.glBindBuffer(GL.ARRAY_BUFFER, this.#names[0]);
    gl.glBindBuffer(GL.ELEMENT_ARRAY_BUFFER, this.#names[1]);
    gl.glVertexAttribPointer(0, coloured ? 2 : 3, GL.FLOAT, 0, coloured ? 20 : 12, 0n);
    gl.glVertexAttribPointer(1, 3, GL.FLOAT, 0, coloured ? 20 : 12, coloured ? 8n : 0n);
  }
}

export class GlLandscape {
  /** Triangles of terrain in the last frame, mirrored ones included. */
  triangles = 0;
  readonly #mesa: Mesa;
  readonly #world: World;
  readonly #light: Daylight;
  readonly #atmosphere = new Atmosphere();
  readonly #programs: Record<string, number> = {};
  readonly #locations = new Map<string, number>();
  readonly #buffers = new Map<string, Buffers>();

  /** `world` is of plain quality. */
  constructor(mesa: Mesa, world: World, images: SceneImages) {
    const gl = mesa.gl;
    this.#mesa = mesa;
    this.#world = world;
    this.#light = daylightAt(world.options, null);
    // Ridgewalk too reads one mipmap level, bilinearly.
    [
      bakedSurface(world, this.#light),
      ...[images.ground, images.waves, images.clouds].map(inColour),
    ].forEach(
      (image, unit) =>
        mesa.texture(unit, [image], GL.LINEAR_MIPMAP_NEAREST, unit ? GL.REPEAT : GL.CLAMP_TO_EDGE),
    );
    for (const [name, [vertex, fragment]] of Object.entries(SHADERS)) {
      const program = this.#programs[name] = mesa.program(vertex, fragment, ["position", "colour"]);
      gl.glUseProgram(program);
      SAMPLERS.forEach((sampler, unit) => gl.glUniform1i(mesa.uniform(program, sampler), unit));
    }
    gl.glEnableVertexAttribArray(0);
    gl.glEnableVertexAttribArray(1);
    gl.glEnable(GL.DEPTH_TEST);
    gl.glDepthFunc(GL.LEQUAL);
    gl.glBlendFuncSeparate(GL.SRC_ALPHA, GL.ONE_MINUS_SRC_ALPHA, GL.ZERO, GL.ONE);
    for (const step of [1, 4]) this.#slot(`every ${step}`).load(uniformMesh(world, step));
    this.#slot("walls").load(wallMesh(world, (ground) => [ground, world.extent.base]));
    const water = world.defaults.water!;
    this.#slot("water walls").load(wallMesh(world, (ground) => [water, Math.min(ground, water)]));
  }

  /**
   * Does what OpenGL gets for free, and returns the drawing that is timed. Free are the sky's
   * colours, any of Ridgewalk's triangles, their upload, and `pool`: the box around the water on
   * screen, or null if none shows.
   */
  prepare(view: View, geometry: Geometry, pool: Window | null): () => void {
    const { width, height } = this.#mesa, world = this.#world, gl = this.#mesa.gl;
    const level = view.water! * world.terrain.zScale,
      projection = new Projection(),
      mirrorProjection = new Projection();
    projection.aim(world, view, width, height, 1);
    mirrorProjection.reflect(projection, level, 0);
    this.#atmosphere.prepare(world, this.#light, view, projection, width);
    const whole = { left: 0, right: width, top: 0, bottom: height };
    const main = this.#side(view, projection, whole, geometry);
    const mirror = pool && this.#side(view, mirrorProjection, pool, geometry);
    const plane = this.#slot("water").load(waterMesh(world, view.block, level));

    return () => {
      this.triangles = 0;
      gl.glClear(GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT);
      main.ground();
      if (view.block) {
        gl.glEnable(GL.CULL_FACE);
        this.#drawAll("flat", { ...main.uniforms, paint: WALL }, this.#slot("walls"));
        const paint = main.uniforms.water.with(3, 1);
        this.#drawAll("flat", { ...main.uniforms, paint }, this.#slot("water walls"));
        gl.glDisable(GL.CULL_FACE);
      }
      if (mirror) {
        gl.glEnable(GL.SCISSOR_TEST);
        gl.glScissor(pool.left, pool.top, pool.right - pool.left, pool.bottom - pool.top);
        gl.glEnable(GL.STENCIL_TEST);
        gl.glStencilFunc(GL.ALWAYS, 1, 255);
        gl.glStencilOp(GL.KEEP, GL.KEEP, GL.REPLACE);
        gl.glColorMask(0, 0, 0, 0);
        gl.glDepthMask(0);
        this.#drawAll("flat", main.uniforms, plane);
        gl.glColorMask(1, 1, 1, 1);
        gl.glDepthMask(1);
        gl.glStencilFunc(GL.EQUAL, 1, 255);
        gl.glStencilOp(GL.KEEP, GL.KEEP, GL.KEEP);
        mirror.ground();
        mirror.sky();
        gl.glDisable(GL.DEPTH_TEST);
        gl.glEnable(GL.BLEND);
        this.#drawAll("water", main.uniforms, plane);
        gl.glDisable(GL.BLEND);
        gl.glEnable(GL.DEPTH_TEST);
        gl.glDisable(GL.SCISSOR_TEST);
        gl.glStencilFunc(GL.EQUAL, 0, 255);
      }
      main.sky();
      gl.glDisable(GL.STENCIL_TEST);
      gl.glFinish();
    };
  }

  /** The ground and the sky on one side of the mirror. */
  #side(view: View, projection: Projection, window: Window, geometry: Geometry) {
    const gl = this.#mesa.gl, uniforms = this.#uniforms(view, projection);
    const uniform = typeof geometry === "number";
    const ground = this.#slot(uniform ? `every ${geometry}` : `handed ${projection.mirrored}`);
    if (!uniform) {
      ground.load(simplifiedMesh(this.#world, view, projection, window, geometry === "visible"));
    }
    const sky = this.#slot(`sky ${projection.mirrored}`).load(this.#skyMesh(projection));
    return {
      uniforms,
      ground: () => {
        gl.glEnable(GL.CULL_FACE);
        gl.glEnable(GL.CLIP_DISTANCE0);
        gl.glFrontFace(projection.mirrored ? GL.CW : GL.CCW);
        this.#use("ground", uniforms);
        ground.bind();
        const ranges = uniform ? this.#inView(ground.chunks, uniforms, window) : [ground.whole];
        for (const range of ranges) this.triangles += this.#draw(range) / 3;
        gl.glDisable(GL.CLIP_DISTANCE0);
        gl.glDisable(GL.CULL_FACE);
      },
      sky: () => {
        sky.bind(true);
        ["sky", "clearSky"].forEach((program, i) => {
          this.#use(program, uniforms);
          this.#draw(sky.chunks[i]);
        });
      },
    };
  }

  /** The chunks that reach above the water and into a window, nearest first. */
  #inView(chunks: readonly Chunk[], { toClip: m, eye, water }: Uniforms, window: Window): Chunk[] {
    const { width, height } = this.#mesa;
    const plane = (row: number, sign: number, at: number): number[] =>
      [0, 4, 8, 12].map((column) => sign * (m[column + row] - (2 * at - 1) * m[column + 3]));
    const planes = [
      plane(0, 1, window.left / width),
      plane(0, -1, window.right / width),
      plane(1, 1, window.top / height),
      plane(1, -1, window.bottom / height),
    ];
    const reaches = ({ low, high }: Chunk, p: number[]): boolean =>
      p[0] * (p[0] > 0 ? high : low)[0] + p[1] * (p[1] > 0 ? high : low)[1] +
          p[2] * (p[2] > 0 ? high : low)[2] + p[3] >= 0;
    const away = ({ low, high }: Chunk): number =>
      Math.abs(low[0] + high[0] - 2 * eye[0]) + Math.abs(low[1] + high[1] - 2 * eye[1]);
    return chunks.filter((chunk) =>
      chunk.high[2] > water[3] && planes.every((p) => reaches(chunk, p))
    )
      .sort((a, b) => away(a) - away(b));
  }

  #uniforms(view: View, projection: Projection): Uniforms {
    const { terrain, extent, textureSize, waves, defaults } = this.#world, light = this.#light;
    const { width, height } = this.#mesa, eye = [projection.eyeX, projection.eyeY, projection.eyeZ];
    const right = [projection.rightX, projection.rightY, 0],
      up = [projection.upX, projection.upY, projection.upZ];
    const forward = [projection.forwardX, projection.forwardY, projection.forwardZ];
    const scaled = (vector: number[], by: number): number[] => vector.map((value) => value * by);
    // y is flipped, so that OpenGL's row 0 is the picture's.
    const zoomX = 2 * projection.focalY / width, zoomY = -2 * projection.focalY / height;
    const rows = [scaled(right, zoomX), scaled(up, zoomY), forward, forward]
      .map((row) => [...row, -row.reduce((sum, value, axis) => sum + value * eye[axis], 0)]);
    rows[2][3] -= defaults.eyeHeight * terrain.zScale / 2;

    const horizon = Math.min(
      Math.max(height / 2 + projection.focalY * forward[2] / up[2], 0),
      height,
    );
    const haze = this.#skyRow(projection, view.block ? height / 2 : horizon);
    const deep = waterColours(light)[0];
    const cloudHeight = terrain.max * terrain.zScale + extent.side * 0.2;
    const cloudTile = 5 * (cloudHeight - terrain.min * terrain.zScale);
    const flow = view.frame * 26 / (256 << waves.bits), wind = view.frame * 0.00006;
    return {
      toClip: [0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column])),
      toRay: [scaled(right, 1 / zoomX), scaled(up, 1 / zoomY), forward, [0, 0, 0]]
        .flatMap((column) => [...column, 0]),
      eye: [...eye, this.#atmosphere.density],
      scales: [1 / extent.sizeX, 1 / extent.sizeY, 1 / textureSize, 1 / (textureSize * 0.9)],
      water: [...unpack(deep), view.water! * terrain.zScale],
      drift: [flow / 2, flow, wind, wind * 0.3],
      hazeLeft: haze[0],
      hazeStep: haze[0].map((value, c) => (haze.at(-1)![c] - value) / width),
      cloud: [
        Math.max(cloudHeight - projection.eyeZ, extent.side * 0.15),
        1 / cloudTile,
        158 * (1 - light.cover) + 52,
      ],
      cloudLit: scaled([...light.cloudLit], 1 / 255),
      cloudShade: scaled([...light.cloudShade], 1 / 255),
    };
  }

  /** The clear sky's colours along a row, one for each of the sky's columns. */
  #skyRow(projection: Projection, y: number): number[][] {
    const atmosphere = this.#atmosphere,
      width = this.#mesa.width,
      shift = projection.mirrored ? 1 : 0;
    atmosphere.traceRow(projection, Math.round(y), 0, width >> shift);
    return Array.from(
      { length: width / SKY_COLUMN + 1 },
      (_, column) => unpack(atmosphere.haze[column * SKY_COLUMN >> shift + atmosphere.bits]),
    );
  }

  /** Two chunks: the rows that may have cloud, and the rest. */
  #skyMesh(projection: Projection): TriangleMesh {
    const { width, height } = this.#mesa, mesh = new TriangleMesh(), row = width / SKY_COLUMN + 1;
    const cloudy: number[] = [], clear: number[] = [];
    const rises = (y: number): boolean =>
      projection.forwardZ + projection.upZ * (height / 2 - y) / projection.focalY > 0;
    for (let y = 0, n = 0; y <= height; y += SKY_ROW) {
      this.#skyRow(projection, y).forEach((colour, column) => {
        mesh.positions.push(2 * column * SKY_COLUMN / width - 1, 2 * y / height - 1, ...colour);
        const list = rises(y) || rises(y + SKY_ROW) ? cloudy : clear;
        if (y < height && column < row - 1) {
          list.push(n, n + 1, n + row, n + 1, n + row + 1, n + row);
        }
        n++;
      });
    }
    for (const list of [cloudy, clear]) {
      mesh.chunks.push({ first: mesh.indices.length, count: list.length, low: [], high: [] });
      mesh.indices.push(...list);
    }
    return mesh;
  }

  #slot(name: string): Buffers {
    if (!this.#buffers.has(name)) this.#buffers.set(name, new Buffers(this.#mesa));
    return this.#buffers.get(name)!;
  }

  #use(name: string, uniforms: Uniforms): void {
    const gl = this.#mesa.gl, program = this.#programs[name];
    gl.glUseProgram(program);
    for (const [uniform, values] of Object.entries(uniforms)) {
      const key = `${name} ${uniform}`;
      if (!this.#locations.has(key)) this.#locations.set(key, this.#mesa.uniform(program, uniform));
      const location = this.#locations.get(key)!;
      if (values.length === 16) gl.glUniformMatrix4fv(location, 1, 0, Float32Array.from(values));
      else gl.glUniform4f(location, values[0], values[1], values[2], values[3] ?? 0);
    }
  }

  #drawAll(program: string, uniforms: Uniforms, buffers: Buffers): void {
    this.#use(program, uniforms);
    buffers.bind();
    this.#draw(buffers.whole);
  }

  #draw({ first, count }: Range): number {
    this.#mesa.gl.glDrawElements(GL.TRIANGLES, count, GL.UNSIGNED_INT, BigInt(first * 4));
    return count;
  }
}

function unpack(colour: number): number[] {
  return [0, 8, 16].map((bit) => (colour >> bit & 255) / 255);
}

function waterMesh({ extent }: World, block: boolean, level: number): TriangleMesh {
  const mesh = new TriangleMesh(), beyond = block ? 0 : extent.side * 20;
  const along = (end: number, size: number): number => end ? size + beyond : -beyond;
  mesh.addGrid(1, 1, (a, b) => [along(a, extent.sizeX), along(b, extent.sizeY), level]);
  return mesh;
}

/** Texture × tone × light: the very map that Ridgewalk bakes. Plain shading reads no shade grid. */
function bakedSurface(world: World, daylight: Daylight): Image {
  const [width, height] = surfaceSize(world, 4096), surface = createColourMap(width, height, false);
  const lighting = { daylight, surface, look: bakedPart(lookOf({}, null)) } as Lighting;
  for (let band = 0; band < height >> BAND_BITS; band++) bakeBand(world, lighting, band);
  return { width, height, data: new Uint8Array(readLevel(surface, 0).buffer) };
}
