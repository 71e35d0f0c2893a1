import { dirname, join } from "node:path";
import { InputError, located } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import { baseName, latin, memorySource } from "../formats/bytes/source.ts";
import type { ModelPart, PictureFile } from "../formats/mesh/part.ts";
import { withRasterIn } from "../formats/open.ts";
import { readPicture } from "../formats/picture.ts";
import { isReadableFile, readWholeFile } from "../platform/files.ts";
import { type Color, MAX_SIDE } from "../raster/gl/framebuffer.ts";
import { warnOnce } from "../raster/gl/mistakes.ts";
import { Texture } from "../raster/gl/texture.ts";
import { pathOf } from "./images.ts";

/** Triangles from a file, ready for `drawTriangles`. */
export interface LoadedMesh {
  /** x, y and z of each vertex. */
  readonly positions: Float32Array;
  /** Three vertex numbers for each triangle. */
  readonly indices: Uint32Array;
  /** Those that the file has: x, y, z; u, v, with v = 0 at a picture's top; RGBA from 0 to 255. */
  readonly attributes: {
    readonly normal?: Float32Array;
    readonly uv?: Float32Array;
    readonly color?: Float32Array;
  };
}

/** A whole model as one mesh, and the same again by material. */
export interface Model extends LoadedMesh {
  /** Each has a `material`, whose members are options of `litShader`. */
  readonly parts: readonly (LoadedMesh & {
    readonly material: { readonly color: Color; readonly texture?: Texture };
  })[];
}

/** What stands for each attribute in the parts that lack it. */
const ABSENT = { normal: [0, 0, 0], uv: [0, 0], color: [255, 255, 255, 255] };

/** A file that a model names. A path from the author's own machine is looked for beside the model. */
async function readBeside(model: string, name: string): Promise<Uint8Array | null> {
  const found = [name.replaceAll("\\", "/"), baseName(name)]
    .map((relative) => join(dirname(model), relative)).find(isReadableFile);
  return found ? await readWholeFile(found) : null;
}

async function readParts(path: string, notes: string[]): Promise<ModelPart[]> {
  const bytes = await readWholeFile(path);
  if (latin(bytes.subarray(0, 4)) === "glTF") {
    return (await import("../formats/mesh/glb.ts")).readGlb(bytes, notes);
  }
  if (!/\.obj$/i.test(path)) {
    throw new InputError("this is not a GLB, nor is it named .obj. Export it as one of those.");
  }
  const { readObj } = await import("../formats/mesh/obj.ts");
  return readObj(bytes, (name) => readBeside(path, name), notes);
}

async function textureOf(
  { file: { name, bytes }, wrap }: Required<ModelPart>["texture"],
): Promise<Texture> {
  const sibling = (): Promise<null> => Promise.resolve(null);
  const source = memorySource(bytes, { name: baseName(name), gdalPath: name, sibling });
  try {
    const image = await withRasterIn(source, "picture", (found) => readPicture(found, MAX_SIDE));
    return new Texture(image, { wrap });
  } catch (error) {
    throw located(error, printable(name));
  }
}

function merge(parts: readonly LoadedMesh[]): LoadedMesh {
  const starts = [0];
  for (const { positions } of parts) starts.push(starts.at(-1)! + positions.length / 3);
  function column(
    absent: number[],
    of: (part: LoadedMesh) => Float32Array | undefined,
  ): Float32Array | undefined {
    if (!parts.some(of)) return undefined;
    const values = new Float32Array(starts.at(-1)! * absent.length).fill(absent[0]);
    parts.forEach((part, i) => values.set(of(part) ?? [], starts[i] * absent.length));
    return values;
  }
  const attributes = Object.entries(ABSENT).map(([name, absent]) => [
    name,
    column(absent, (part) => part.attributes[name as keyof typeof ABSENT]),
  ]);
  return {
    positions: column([0, 0, 0], (part) => part.positions)!,
    indices: Uint32Array.from(
      parts.flatMap((part, i) => Array.from(part.indices, (index) => index + starts[i])),
    ),
    attributes: Object.fromEntries(attributes),
  };
}

/**
 * Reads a model from a Wavefront OBJ file, with its MTL files and textures, or from a GLB. Rejects
 * with an `InputError` that names the cause, and warns of whatever it leaves out.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadMesh } from "@ridgewalk/ridgewalk";
 *
 * const path = await Deno.makeTempFile({ suffix: ".obj" });
 * await Deno.writeTextFile(path, "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
 * assert.deepEqual([...(await loadMesh(path)).indices], [0, 1, 2, 0, 2, 3]);
 * await Deno.remove(path);
 * ```
 */
export async function loadMesh(file: string | URL): Promise<Model> {
  const path = pathOf(file), notes: string[] = [];
  try {
    const read = (await readParts(path, notes)).filter(({ indices }) => indices.length > 0);
    if (read.length === 0) throw new InputError("it has no faces. Export it as a mesh.");
    const textures = new Map<PictureFile, Record<string, Texture>>(), parts = [];
    for (const { color, texture: wanted, ...mesh } of read) {
      let texture: Texture | undefined;
      if (wanted && !mesh.attributes.uv) notes.push("a texture without coordinates is left out.");
      else if (wanted) {
        const byWrap = textures.get(wanted.file) ?? {};
        texture = byWrap[wanted.wrap] ??= await textureOf(wanted);
        textures.set(wanted.file, byWrap);
      }
      // Bytes, since a colour with fractions below 1 would be taken for a mistake.
      const [red, green, blue, alpha] = color.map(Math.round);
      parts.push({ ...mesh, material: { color: [red, green, blue, alpha] as const, texture } });
    }
    for (const note of notes) warnOnce(path + note, `${printable(path)}: ${note}`);
    return { ...merge(parts), parts };
  } catch (error) {
    throw located(error, printable(path));
  }
}
