// Named attributes and the vertex function. Both come down to a mesh of flat arrays, which is all
// that the later stages know.

import { findMistakes, isList, quote, report } from "./mistakes.ts";
import { FLAT } from "./shapes.ts";

/** Attributes by name, such as `{ uv, normal }`: a flat array each, with as many for each vertex. */
export type NamedAttributes = Readonly<Record<string, ArrayLike<number> | undefined>>;

/** Vertices, in flat arrays of any kind. */
export interface Mesh<Attributes = ArrayLike<number>> {
  /** `positionSize` numbers for each vertex. */
  readonly positions: ArrayLike<number>;
  /** 2 for x, y (z is 0); 3, the default, for x, y, z (w is 1); 4 for x, y, z, w. */
  readonly positionSize?: 2 | 3 | 4;
  /**
   * What the shader reads, such as u, v or a colour: equally many numbers for each vertex. A
   * `Mesh<NamedAttributes>` has an array for each name.
   */
  readonly attributes?: Attributes;
  /** Three vertex numbers for each triangle, or two for each line. Default: 0, 1, 2 and so on. */
  readonly indices?: ArrayLike<number>;
}

/**
 * Changes a vertex before `transform` acts on it. It is given `position` and each named attribute,
 * and returns those to change or to add.
 *
 * ```ts
 * import { drawTriangles, Framebuffer } from "@ridgewalk/ridgewalk/raster";
 * import { assertPixel } from "@ridgewalk/ridgewalk/testing";
 *
 * const target = new Framebuffer(2, 2);
 * drawTriangles(target, { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }, {
 *   vertex: ({ position: [x, y] }) => ({ position: [4 * x - 1, 4 * y - 1, 0], red: 800 * x }),
 *   shader(run) {
 *     for (let i = 0; i < run.length; i++) run.set(i, run.attribute(i, "red"), 0, 0);
 *   },
 * });
 * assertPixel(target, 0, 0, [100, 0, 0]);
 * ```
 */
export type VertexFunction = (
  vertex: Readonly<Record<string, number[]>>,
  index: number,
) => Readonly<Record<string, number | ArrayLike<number>>>;

/** Where a named attribute lies among a vertex's numbers. */
interface Slot {
  readonly first: number;
  readonly size: number;
}

export type VertexLayout = ReadonlyMap<string, Slot>;

export const NO_NAMES: VertexLayout = new Map();

/** The name that a flat array of attributes goes by among named ones. It comes first. */
export const UNNAMED = "attributes";

/** The index of one component of a named attribute. */
export function indexIn(layout: VertexLayout, name: string, component: number): number {
  const slot = layout.get(name);
  if (slot && component >= 0 && component < slot.size) return slot.first + component;
  const has = slot
    ? `its components are 0 to ${slot.size - 1}, not ${component}`
    : layout.size > 0
    ? `the mesh has only ${[...layout.keys()].join(", ")}`
    : "the mesh's attributes have no names; give it `attributes: { … }`";
  throw new RangeError(`The shader reads attribute ${quote(name)}, but ${has}.`);
}

/** One attribute of every vertex. */
interface Column {
  readonly size: number;
  readonly values: ArrayLike<number>;
}

function columnsOf(mesh: Mesh<unknown>, count: number): Map<string, Column> {
  const { attributes } = mesh, columns = new Map<string, Column>();
  const named = (isList(attributes) ? { [UNNAMED]: attributes } : attributes) as NamedAttributes;
  for (const [name, values] of Object.entries(named ?? {})) {
    if (values === undefined) continue;
    if (name === "position") throw new RangeError("Positions go in the mesh's `positions`.");
    report(findMistakes(`mesh.attributes.${name}`, values, FLAT), true);
    const size = values.length === 0 ? 0 : values.length / count;
    if (!Number.isInteger(size)) {
      throw new RangeError(
        `The ${values.length} numbers of ${quote(name)} don't divide among ${count} vertices.`,
      );
    }
    if (size > 0) columns.set(name, { size, values });
  }
  return columns.set("position", { size: mesh.positionSize ?? 3, values: mesh.positions });
}

/** Calls the vertex function for each vertex, and puts what it returns into `columns`. */
function applyVertexFunction(
  columns: Map<string, Column>,
  count: number,
  change: VertexFunction,
): void {
  const made = new Map<string, { size: number; values: Float64Array }>();
  for (let index = 0; index < count; index++) {
    const vertex: Record<string, number[]> = {};
    for (const [name, { size, values }] of columns) {
      vertex[name] = [];
      for (let k = 0; k < size; k++) vertex[name].push(values[index * size + k]);
    }
    if (vertex.position.length === 2) vertex.position.push(0);
    const result = change(vertex, index);
    if (typeof result !== "object" || result === null || isList(result)) {
      throw new RangeError(
        `A vertex function returns an object such as { position }, not ${quote(result)}.`,
      );
    }
    const names = Object.keys(result);
    for (const name of names) {
      const value = result[name], numbers = typeof value === "number" ? [value] : value;
      if (index === 0 && FLAT.accepts(numbers)) {
        made.set(name, { size: numbers.length, values: new Float64Array(count * numbers.length) });
      }
      const column = made.get(name);
      if (!column || column.size !== numbers?.length) {
        throw new RangeError(
          `Vertex ${index} has ${quote(value)} for ${
            quote(name)
          }; every vertex needs as many numbers.`,
        );
      }
      column.values.set(numbers, index * column.size);
    }
    if (names.length !== made.size) {
      throw new RangeError(`Vertex ${index} must have all of ${[...made.keys()].join(", ")}.`);
    }
  }
  for (const [name, column] of made) columns.set(name, column);
}

/** The same mesh with its attributes, and its positions among them, in one flat array. */
export function interleave(
  mesh: Mesh<unknown>,
  count: number,
  change: VertexFunction | undefined,
): { mesh: Mesh; layout: VertexLayout } {
  const columns = columnsOf(mesh, count);
  if (change) applyVertexFunction(columns, count, change);
  const layout = new Map<string, Slot>();
  let stride = 0;
  for (const [name, { size }] of columns) {
    layout.set(name, { first: stride, size });
    stride += size;
  }
  const attributes = new Float64Array(count * stride);
  for (const [name, { size, values }] of columns) {
    for (let from = 0, to = layout.get(name)!.first; from < values.length; to += stride) {
      for (let k = 0; k < size; k++) attributes[to + k] = values[from++];
    }
  }
  const { size, values: positions } = columns.get("position")!;
  const positionSize = size as Mesh["positionSize"];
  return { mesh: { positions, positionSize, attributes, indices: mesh.indices }, layout };
}
