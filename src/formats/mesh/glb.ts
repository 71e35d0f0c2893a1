// Binary glTF 2.0: the triangles of its scene, placed by their nodes, and their base colours.

import {
  type Document,
  Logger,
  type Node,
  type Primitive,
  type Texture,
  WebIO,
} from "npm:@gltf-transform/core@4.5.1";
import { InputError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { type Matrix4, transformPoint } from "../../math/matrix.ts";
import { pow } from "../../math/portable.ts";
import { length } from "../../math/scalar.ts";
import { checkWholeBytes } from "../bytes/limits.ts";
import { cutShort, damaged, viewOf } from "../bytes/source.ts";
import type { ModelPart, PictureFile } from "./part.ts";

const TRIANGLES = 4, STRIP = 5, FAN = 6;
const CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648;

/** Extensions that change nothing of what is read here, or that need no code to read. */
const HARMLESS = /^KHR_(mesh_quantization|materials_unlit|lights_punctual)$/;

async function parse(bytes: Uint8Array, notes: string[]): Promise<Document> {
  if (bytes.length < 20 || viewOf(bytes).getUint32(8, true) > bytes.length) {
    throw cutShort("the GLB is shorter than its header says");
  }
  // Given bytes, the reader refuses a file that points to others, and fetches nothing.
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  const parsed = await io.binaryToJSON(bytes), { json } = parsed;
  const needed = json.extensionsRequired?.filter((name) => !HARMLESS.test(name)) ?? [];
  if (needed.length > 0) {
    throw new InputError(
      `${oneLine(needed.join(", "))} is not supported. Export the model without it.`,
    );
  }
  if (json.extensionsUsed?.includes("KHR_texture_transform")) {
    notes.push("its KHR_texture_transform is not applied.");
  }
  for (const { count } of json.accessors ?? []) checkWholeBytes(16 * count);
  return await io.readJSON({ ...parsed, json: { ...json, extensionsRequired: [] } });
}

/** glTF's colours are linear, and a picture's are sRGB, from 0 to 255. Alpha is linear in both. */
function displayColor([red, green, blue, alpha = 1]: number[]): [number, number, number, number] {
  const encode = (c: number): number =>
    c >= 1 ? 255 : 255 * (c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055);
  return [encode(red), encode(green), encode(blue), 255 * alpha];
}

/** The cofactors of the upper 3 × 3, which turn normals, and its determinant. */
function normalMatrix(m: Matrix4): { cofactors: number[][]; determinant: number } {
  const at = (row: number, column: number): number => m[column % 3 * 4 + row % 3];
  const cofactors = [0, 1, 2].map((r) =>
    [0, 1, 2].map((c) => at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1))
  );
  return { cofactors, determinant: cofactors[0].reduce((sum, f, c) => sum + f * at(0, c), 0) };
}

function trianglesOf(primitive: Primitive, count: number, mirrored: boolean): Uint32Array {
  const mode = primitive.getMode(), listed = primitive.getIndices()?.getArray();
  const corners = listed?.length ?? count;
  const triangles = mode === TRIANGLES ? Math.floor(corners / 3) : Math.max(corners - 2, 0);
  return new Uint32Array(3 * triangles).map((_, at) => {
    const n = Math.floor(at / 3), backwards = mirrored !== (mode === STRIP && n % 2 === 1);
    const k = backwards ? (3 - at % 3) % 3 : at % 3;
    const corner = mode === TRIANGLES ? 3 * n + k : mode === FAN && k === 0 ? 0 : n + k;
    const index = listed ? listed[corner] : corner;
    if (!(index < count)) throw damaged(`the index ${index} is not one of ${count} vertices`);
    return index;
  });
}

function partOf(
  primitive: Primitive,
  node: Node,
  fileOf: (texture: Texture) => PictureFile,
): ModelPart {
  const matrix = node.getWorldMatrix(), { cofactors, determinant } = normalMatrix(matrix);
  const count = primitive.getAttribute("POSITION")!.getCount();
  function column(
    name: string,
    change: (values: number[]) => readonly number[],
  ): Float32Array | undefined {
    const accessor = primitive.getAttribute(name);
    if (!accessor) return undefined;
    if (accessor.getCount() !== count) throw damaged(`${name} is not given for each vertex`);
    const elements = Array.from({ length: count }, (_, i) => change(accessor.getElement(i, [])));
    return Float32Array.from(elements.flat());
  }
  const turn = ([x, y, z]: number[]): number[] => {
    const turned = cofactors.map(([a, b, c]) => a * x + b * y + c * z);
    const size = length(turned[0], turned[1], turned[2]) * Math.sign(determinant);
    return turned.map((part) => part / size || 0);
  };
  const material = primitive.getMaterial(), picture = material?.getBaseColorTexture();
  const sampler = material?.getBaseColorTextureInfo(), wrap = sampler?.getWrapS();
  return {
    positions: column("POSITION", (point) => transformPoint(matrix, point))!,
    indices: trianglesOf(primitive, count, determinant < 0),
    attributes: {
      normal: column("NORMAL", turn),
      uv: column(`TEXCOORD_${sampler?.getTexCoord() ?? 0}`, (uv) => uv),
      color: column("COLOR_0", displayColor),
    },
    color: displayColor(material?.getBaseColorFactor() ?? [1, 1, 1]),
    texture: !picture?.getImage() ? undefined : {
      file: fileOf(picture),
      wrap: wrap === CLAMP_TO_EDGE ? "clamp" : wrap === MIRRORED_REPEAT ? "mirror" : "repeat",
    },
  };
}

/** A part for each primitive of each node. What is left out goes into `notes`. */
export async function readGlb(bytes: Uint8Array, notes: string[]): Promise<ModelPart[]> {
  try {
    const root = (await parse(bytes, notes)).getRoot(), parts: ModelPart[] = [];
    const files = new Map(
      root.listTextures().map((texture, i) => [
        texture,
        { name: texture.getName() || `image ${i}`, bytes: texture.getImage()! },
      ]),
    );
    (root.getDefaultScene() ?? root.listScenes()[0])?.traverse((node) => {
      for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
        if (primitive.getMode() < TRIANGLES) notes.push("its points and lines are left out.");
        else if (primitive.getAttribute("POSITION")) {
          parts.push(partOf(primitive, node, (texture) => files.get(texture)!));
        }
      }
    });
    return parts;
  } catch (error) {
    if (error instanceof InputError) throw error;
    const reason = oneLine((error as Error).message);
    if (!/external/i.test(reason)) throw damaged(reason.replace(/\.$/, ""));
    throw new InputError("it points to other files. Export the model with everything embedded.");
  }
}
