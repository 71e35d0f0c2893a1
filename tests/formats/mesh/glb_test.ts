// The files are put together here, from the specification, and not by the library that reads them.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { PNG } from "npm:pngjs@7.0.0";
import { loadMesh } from "../../../src/library/meshes.ts";
import { withFolder } from "../../support/folder.ts";

const FLOAT = 5126, UNSIGNED_BYTE = 5121, UNSIGNED_SHORT = 5123;
const VIEWS = [
  Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0),
  Float32Array.from({ length: 12 }, (_, i) => [0.6, 0, 0.8][i % 3]),
  Uint16Array.of(0, 0, 65535, 0, 0, 13107, 0, 0),
  Uint8Array.of(0, 1, 2),
  PNG.sync.write({ width: 2, height: 1, data: Buffer.of(9, 8, 7, 255, 1, 2, 3, 255) }),
].map((view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength));

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const padded = (bytes, fill = 0) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

function glb({ primitive = {}, ...changes } = {}) {
  const binary = Buffer.concat(VIEWS.map((view) => padded(view)));
  let end = 0;
  const json = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{
      primitives: [{
        attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2 },
        indices: 3,
        material: 0,
        ...primitive,
      }],
    }],
    materials: [{
      pbrMetallicRoughness: {
        baseColorFactor: [1, 0.2159, 0, 0.6],
        baseColorTexture: { index: 0 },
      },
    }],
    textures: [{ source: 0, sampler: 0 }],
    samplers: [{ wrapS: 33071, wrapT: 33071 }],
    images: [{ bufferView: 4, mimeType: "image/png" }],
    accessors: [
      { componentType: FLOAT, type: "VEC3", count: 4 },
      { componentType: FLOAT, type: "VEC3", count: 4 },
      { componentType: UNSIGNED_SHORT, type: "VEC2", count: 4, normalized: true },
      { componentType: UNSIGNED_BYTE, type: "SCALAR", count: 3 },
    ].map((accessor, bufferView) => ({ ...accessor, bufferView })),
    bufferViews: VIEWS.map((view) => {
      const byteOffset = end;
      end += padded(view).length;
      return { buffer: 0, byteOffset, byteLength: view.length };
    }),
    buffers: [{ byteLength: binary.length }],
    ...changes,
  };
  const text = padded(Buffer.from(JSON.stringify(json)), 32);
  return Buffer.concat([
    words(0x46546c67, 2, 28 + text.length + binary.length, text.length, 0x4e4f534a),
    text,
    words(binary.length, 0x004e4942),
    binary,
  ]);
}

const load = (bytes) =>
  withFolder((folder) => {
    Deno.writeFileSync(join(folder, "model.glb"), bytes);
    return loadMesh(join(folder, "model.glb"));
  });
const rounded = (values) => Array.from(values, (value) => Math.round(value * 1000) / 1000 + 0);

Deno.test("a GLB gives its triangles, coordinates, sRGB colour and texture", async () => {
  const { indices, attributes, parts: [{ material }] } = await load(glb());
  assert.deepEqual([...indices], [0, 1, 2]);
  assert.deepEqual(rounded(attributes.uv), [0, 0, 1, 0, 0, 0.2, 0, 0]);
  assert.deepEqual(material.color, [255, 128, 0, 153]);
  assert.deepEqual(material.texture.sample(1.2, 0), [1, 2, 3, 255]);
});

Deno.test("nodes place their meshes, and a mirrored one still faces outwards", async () => {
  const { positions, indices, attributes, parts } = await load(glb({
    nodes: [
      { translation: [0, 0, 10], children: [1, 2] },
      { mesh: 0, rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] },
      { mesh: 0, scale: [-9, 1, 16] },
    ],
  }));
  assert.deepEqual(rounded(positions.slice(3, 6)), [0, 1, 10]);
  assert.deepEqual(rounded(attributes.normal.slice(0, 3)), [0, 0.6, 0.8]);
  assert.deepEqual(rounded(positions.slice(15, 18)), [-9, 0, 10]);
  assert.deepEqual(rounded(attributes.normal.slice(12, 15)), [-0.8, 0, 0.6]);
  assert.deepEqual([...indices], [0, 1, 2, 4, 6, 5]);
  assert.equal(parts[0].material.texture, parts[1].material.texture);
});

Deno.test("strips and fans become triangles", async () => {
  const indicesOf = async (
    mode,
  ) => [...(await load(glb({ primitive: { mode, indices: undefined } }))).indices];
  assert.deepEqual(await indicesOf(5), [0, 1, 2, 1, 3, 2]);
  assert.deepEqual(await indicesOf(6), [0, 1, 2, 0, 2, 3]);
});

Deno.test("a GLB that can't be read whole is refused with the cause", async () => {
  const cases = [
    [glb().subarray(0, 300), /model\.glb: the file is cut short/],
    [glb().fill("?", 30, 60), /damaged/],
    [glb({ extensionsRequired: ["KHR_draco_mesh_compression"] }), /draco\w+ is not supported/],
    [glb({ images: [{ uri: "beside.png" }] }), /points to other files/],
    [glb({ accessors: [{ componentType: FLOAT, type: "VEC3", count: 2e9 }] }), /too large/],
    [glb({ primitive: { mode: 1 } }), /no faces/],
    [Buffer.from("solid cube"), /not a GLB/],
  ];
  for (const [bytes, message] of cases) {
    await assert.rejects(load(bytes), { name: "InputError", message });
  }
});
