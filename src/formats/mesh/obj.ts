// Wavefront OBJ, and the colours and textures of its MTL files.

import { InputError, located } from "../../core/errors.ts";
import { excerpt, printable } from "../../core/text.ts";
import { decodeText } from "../bytes/text.ts";
import type { ModelPart, PictureFile } from "./part.ts";
import { triangulate } from "./polygon.ts";

/** Reads a file that is named from the model's folder, or gives null if there is none. */
export type Neighbour = (name: string) => Promise<Uint8Array | null>;

interface Material {
  color: [number, number, number, number];
  /** The texture's file, from the model's folder. */
  picture?: string;
  clamp?: boolean;
}

/** Calls `use` for each statement, and names the line in any complaint. */
function eachStatement(bytes: Uint8Array, use: (keyword: string, rest: string) => void): void {
  let held = "";
  decodeText(bytes).split(/\r\n|\r|\n/).forEach((line, index) => {
    const text = (held + line.replace(/(^|\s)#.*/, "")).trim();
    held = text.endsWith("\\") ? `${text.slice(0, -1)} ` : "";
    if (held) return;
    const [keyword] = text.split(/\s/, 1);
    try {
      use(keyword, text.slice(keyword.length).trim());
    } catch (error) {
      throw located(error, `line ${index + 1}`);
    }
  });
}

function numbersOf(text: string, fewest: number): number[] {
  const numbers = text === "" ? [] : text.split(/\s+/).map(Number);
  if (numbers.length >= fewest && numbers.every(Number.isFinite)) return numbers;
  const what = fewest === 1 ? "a number" : `${fewest} numbers`;
  const advice = text.includes(",") ? "Write a decimal point, and no comma" : "Export it again";
  throw new InputError(`${excerpt(text)} is not ${what}. ${advice}.`);
}

/** A texture's options, such as `-s 2 2` or `-clamp on`, which come before its name. */
const MAP_OPTIONS = /^(-\w+(\s+(on|off|[rgbmlz]|[-+.\d]+)(?=\s))+\s+)*/;

function readMtl(bytes: Uint8Array, name: string, into: Map<string, Material>): void {
  const folder = name.replace(/[^\\/]*$/, "");
  let material: Material = { color: [255, 255, 255, 255] };
  eachStatement(bytes, (keyword, rest) => {
    if (keyword === "newmtl") into.set(rest, material = { color: [255, 255, 255, 255] });
    else if (keyword === "d") material.color[3] = 255 * numbersOf(rest, 1)[0];
    else if (keyword === "Kd") {
      const [red, green = red, blue = red] = numbersOf(rest, 1);
      material.color.splice(0, 3, 255 * red, 255 * green, 255 * blue);
    } else if (keyword.toLowerCase() === "map_kd") {
      material.picture = folder + rest.replace(MAP_OPTIONS, "");
      material.clamp = /-clamp\s+on/.test(rest);
    }
  });
}

/** The faces of one material. A vertex is made for each way that a corner is written. */
class Group {
  readonly indices: number[] = [];
  readonly #known = new Map<string, number>();
  readonly #vertices: (number[] | undefined)[][] = [];

  /** `lists` has the positions, texture coordinates and normals that have been read so far. */
  addFace(text: string, lists: readonly number[][][]): void {
    const corners = text.split(/\s+/).map((corner) => this.#vertexOf(corner, lists));
    if (corners.length < 3) throw new InputError("a face needs three corners. Export it again.");
    const points = corners.map((vertex) => this.#vertices[vertex][0]!);
    for (const corner of triangulate(points)) this.indices.push(corners[corner]);
  }

  #vertexOf(corner: string, lists: readonly number[][][]): number {
    const words = corner.split("/");
    const places = lists.map((list, kind) => {
      if (kind > 0 && !words[kind]) return -1;
      const number = Number(words[kind]), place = number < 0 ? list.length + number : number - 1;
      if (list[place]) return place;
      throw new InputError(
        `the corner ${excerpt(corner)} names none of the ${list.length} ` +
          `${["v", "vt", "vn"][kind]} lines before it. Export it again.`,
      );
    });
    const key = places.join();
    if (!this.#known.has(key)) {
      this.#known.set(key, this.#vertices.length);
      this.#vertices.push(places.map((place, kind) => lists[kind][place]));
    }
    return this.#known.get(key)!;
  }

  geometry(): Pick<ModelPart, "positions" | "indices" | "attributes"> {
    type Reader = (lines: (number[] | undefined)[]) => number[] | undefined;
    const column = (read: Reader, absent: number[]): Float32Array | undefined =>
      this.#vertices.some(read)
        ? Float32Array.from(this.#vertices.flatMap((lines) => read(lines) ?? absent))
        : undefined;
    return {
      positions: column(([v]) => v!.slice(0, 3), [])!,
      indices: Uint32Array.from(this.indices),
      attributes: {
        normal: column(([, , vn]) => vn?.slice(0, 3), [0, 0, 0]),
        uv: column(([, vt]) => vt && [vt[0], 1 - (vt[1] ?? 0)], [0, 0]),
        color: column(
          ([v]) => v!.length < 6 ? undefined : [v![3], v![4], v![5], 1].map((c) => 255 * c),
          [255, 255, 255, 255],
        ),
      },
    };
  }
}

/** A part for each material. What is missing of the materials goes into `notes`. */
export async function readObj(
  bytes: Uint8Array,
  neighbour: Neighbour,
  notes: string[],
): Promise<ModelPart[]> {
  const lists: number[][][] = [[], [], []], groups = new Map<string, Group>();
  const libraries = new Set<string>();
  let current = "";
  eachStatement(bytes, (keyword, rest) => {
    const kind = ["v", "vt", "vn"].indexOf(keyword);
    if (kind >= 0) lists[kind].push(numbersOf(rest, keyword === "vt" ? 1 : 3));
    else if (keyword === "usemtl") current = rest;
    else if (keyword === "mtllib") {
      // A name may hold spaces, and a line may hold several names.
      for (const name of rest.split(/(?<=\.mtl)\s+/i)) libraries.add(name);
    } else if (keyword === "f") {
      if (!groups.has(current)) groups.set(current, new Group());
      groups.get(current)!.addFace(rest, lists);
    }
  });

  const materials = new Map<string, Material>(), pictures = new Map<string, PictureFile | null>();
  async function read(name: string): Promise<PictureFile | null> {
    const bytes = await neighbour(name);
    if (!bytes) notes.push(`its file "${printable(name)}" is missing, and is left out.`);
    return bytes && { name, bytes };
  }
  for (const name of libraries) {
    const file = await read(name);
    try {
      if (file) readMtl(file.bytes, name, materials);
    } catch (error) {
      throw located(error, printable(name));
    }
  }
  const parts: ModelPart[] = [];
  for (const [name, group] of groups) {
    const { color = [255, 255, 255, 255], picture, clamp }: Partial<Material> =
      materials.get(name) ?? {};
    if (picture && !pictures.has(picture)) pictures.set(picture, await read(picture));
    const file = picture && pictures.get(picture);
    // Modelling programs write a grey or black Kd beside a texture, and mean the texture alone.
    const look: Pick<ModelPart, "color" | "texture"> = file
      ? { color: [255, 255, 255, color[3]], texture: { file, wrap: clamp ? "clamp" : "repeat" } }
      : { color };
    parts.push({ ...group.geometry(), ...look });
  }
  return parts;
}
