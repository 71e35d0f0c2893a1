// The ground as GLB, OBJ and STL.

import { basename } from "node:path";
import { InputError } from "../../core/errors.ts";
import {
  encodeGlb,
  encodeMtl,
  encodeObj,
  type TexturedSurface,
} from "../../formats/write/model.ts";
import { encodePng } from "../../formats/write/png.ts";
import { encodeStl } from "../../formats/write/stl.ts";
import { bakedPart, lookOf } from "../../options/look.ts";
import { callInThread, moduleUrl } from "../../platform/threads.ts";
import { buildWorld } from "../../scene/world.ts";
import { triangulate, type Triangulation } from "../../terrain/lod/triangulate.ts";
import { measureTerrain } from "../../terrain/measure/measure.ts";
import { cellCount, roughly } from "../../terrain/statistics.ts";
import { extentOf, type Terrain, usualRange } from "../../terrain/terrain.ts";
import { fieldOf, gradientAt, unitOf } from "./height_field.ts";
import { besideObj, type Contents, type ExportJob, FLOOR_NOTE } from "./job.ts";
import { textureOf } from "./texture.ts";

/** The default error: a share of the relief, and in a print millimetres. */
const USUAL_ERROR = 1 / 300, PRINT_ERROR = 0.02;
/** The thickness of a print's base, as a share of its width. */
const BASE = 0.02;
const TRIANGULATE = moduleUrl("../../terrain/lod/triangulate.ts", import.meta.url);

function describe({ indices }: Triangulation, maxError: number, terrain: Terrain): string {
  const count = (indices.length / 3).toLocaleString("en");
  const within = [maxError, unitOf(terrain) ?? []].flat().join(" ");
  return `${count} triangles, within ${within} of every height; --max-error H sets that.`;
}

function sayWhatIsLeftOut({ scene: { source }, notes }: ExportJob): void {
  if (source.cave) notes.push(FLOOR_NOTE);
  const shapes = source.overlays?.flatMap(({ features }) => features.map(({ shape }) => shape));
  if (source.options.contours || source.images.texture || shapes?.some((s) => s !== "area")) {
    notes.push("Contours, --texture, and an overlay's lines and points are not part of a mesh.");
  }
}

/** X is east, Y up and Z south, from the middle of the map at height 0. */
async function surfaceOf(job: ExportJob): Promise<TexturedSurface> {
  const { scene: { source, explore }, notes } = job;
  // Stating the exaggeration keeps the world from guessing at how to show low relief.
  const options = { exaggerate: 1, ...source.options };
  const world = buildWorld({ ...source, options, tiles: undefined }), { terrain, extent } = world;
  const { width, height, zScale } = terrain, [low, high] = usualRange(terrain);
  const { maxError = roughly((high - low) * USUAL_ERROR, 1) } = job.invocation.options;
  const look = bakedPart(lookOf(explore, world.defaults.water));
  const [mesh, png] = await Promise.all([
    callInThread(TRIANGULATE, triangulate, terrain.heights, width, maxError),
    textureOf(world, look, source.tiles?.imagery).then(encodePng),
  ]);
  if (mesh.indices.length === 0) {
    throw new InputError(
      "no three cells with heights touch, so there is no mesh. Try --voids fill.",
    );
  }
  const field = fieldOf(terrain, source.options.exaggerate), count = mesh.samples.length;
  const positions = new Float32Array(3 * count), normals = new Float32Array(3 * count);
  const uvs = new Float32Array(2 * count);
  for (let v = 0; v < count; v++) {
    const at = mesh.samples[v], i = at % width, j = (at - i) / width;
    const [east, south] = gradientAt(field, zScale, at);
    const up = 1 / Math.sqrt(1 + east * east + south * south);
    positions[3 * v] = i * extent.dx - extent.sizeX / 2;
    positions[3 * v + 1] = field.values[at] * zScale;
    positions[3 * v + 2] = j * extent.dy - extent.sizeY / 2;
    normals[3 * v] = -east * up;
    normals[3 * v + 1] = up;
    normals[3 * v + 2] = -south * up;
    uvs[2 * v] = i / (width - 1);
    uvs[2 * v + 1] = j / (height - 1);
  }
  const size = [extent.sizeX, extent.sizeY].map((side) => roughly(side, 6)).join(" × ");
  notes.push(...world.notes);
  sayWhatIsLeftOut(job);
  notes.push(`${size} ${terrain.metric ? "m" : "units"} in ${describe(mesh, maxError, terrain)}`);
  return { positions, normals, uvs, indices: mesh.indices, png };
}

export async function writeGlb(job: ExportJob): Promise<Contents[]> {
  return [await encodeGlb(await surfaceOf(job))];
}

export async function writeObj(job: ExportJob): Promise<Contents[]> {
  const surface = await surfaceOf(job);
  const [materials, texture] = besideObj(job.output).map((name) => basename(name));
  job.notes.push(`Its colours are beside it, in ${materials} and ${texture}.`);
  return [encodeObj(surface, materials), encodeMtl(texture), surface.png];
}

/** X is east, Y north and Z up, in millimetres from the south-west corner of the underside. */
export function writeStl(job: ExportJob): Promise<Contents[]> {
  const { scene: { source }, invocation: { options }, notes } = job, { widthMm } = options;
  const terrain = measureTerrain(source, notes), { width, height, min, max } = terrain;
  const { dx, dy, sizeX, sizeY, side } = extentOf(terrain), perGround = widthMm / side;
  const exaggeration = (source.options.exaggerate ?? 1) / terrain.exaggeration;
  const perHeight = terrain.zScale * exaggeration * perGround, base = BASE * widthMm;
  let voids = 0;
  const heights = terrain.heights.map((h: number): number => h === h ? h : (voids++, min));
  const { maxError = roughly(PRINT_ERROR / perHeight, 1) } = options;
  const mesh = triangulate(heights, width, maxError),
    top = new Float32Array(3 * mesh.samples.length);
  mesh.samples.forEach((at: number, v: number): void => {
    top[3 * v] = at % width * dx * perGround;
    top[3 * v + 1] = (height - 1 - Math.floor(at / width)) * dy * perGround;
    top[3 * v + 2] = base + (heights[at] - min) * perHeight;
  });
  const relief = (max - min) * perHeight;
  const size = [sizeX * perGround, sizeY * perGround, base + relief].map((mm) => roughly(mm, 4));
  if (voids > 0) notes.push(`The base is bare under ${cellCount(voids)} with no data.`);
  sayWhatIsLeftOut(job);
  notes.push(
    `${size.join(" × ")} mm, with ${roughly(relief)} mm of relief; --exaggerate K raises it.`,
    `Its top is ${describe(mesh, maxError, terrain)}`,
  );
  return Promise.resolve([encodeStl(top, mesh.indices)]);
}
