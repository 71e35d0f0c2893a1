import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { PNG } from "npm:pngjs@7.0.0";
import { readObj } from "../../../src/formats/mesh/obj.ts";
import { loadMesh } from "../../../src/library/meshes.ts";
import { withFolder } from "../../support/folder.ts";

/** Loads model.obj from a folder that has these files. */
const load = (files) =>
  withFolder((folder) => {
    Deno.mkdirSync(join(folder, "maps"));
    for (const [name, content] of Object.entries(files)) {
      Deno.writeFileSync(join(folder, name), Buffer.from(content));
    }
    return loadMesh(join(folder, "model.obj"));
  });

const SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\nvn 0 0 1\n";
const CLEAN = `${SQUARE}f 1/1/1 2/2/1 3/2/1 4/1/1\n`;

Deno.test("an OBJ gives its corners, with v turned to run from the top", async () => {
  const { positions, indices, attributes, parts } = await load({ "model.obj": CLEAN });
  assert.deepEqual([...positions], [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0]);
  assert.deepEqual([...indices], [0, 1, 2, 0, 2, 3]);
  assert.deepEqual([...attributes.uv], [0, 1, 1, 0.75, 1, 0.75, 0, 1]);
  assert.deepEqual([...attributes.normal.slice(-3)], [0, 0, 1]);
  assert.equal(attributes.color, undefined);
  assert.deepEqual(parts[0].material, { color: [255, 255, 255, 255], texture: undefined });
});

Deno.test("an OBJ is the same however it was saved", async () => {
  const forms = [
    `\ufeff${CLEAN.replaceAll("\n", " \r\n")}`,
    CLEAN.replaceAll("\n", "\r").replaceAll(" ", "\t "),
    Buffer.from(`\ufeff${CLEAN}`, "utf16le"),
    `# made by hand\no thing\ns off\n${SQUARE}f -4/-2/-1 -3/-1/-1 \\\n -2/-1/-1 -1/-2/-1 # a face`,
    CLEAN.replace("v 1 1 0", "v +1.0e0 1. .0 1").replace("vt 0 0", "vt 0"),
  ];
  const clean = await load({ "model.obj": CLEAN });
  for (const form of forms) assert.deepEqual(await load({ "model.obj": form }), clean);
});

Deno.test("a concave face keeps its area and its turn, in any plane", async () => {
  const outline = [[2, 1], [1, 1], [1, 2], [0, 2], [0, 0], [2, 0]];
  for (const [axis, sign] of [[0, 1], [1, -1], [2, 1], [2, -1]]) {
    const lines = outline.map(([a, b]) => `v ${[a * sign, b].toSpliced(axis, 0, 5).join(" ")}\n`);
    const { indices } = await load({ "model.obj": `${lines.join("")}f 1 2 3 4 5 6` });
    const areas = [0, 3, 6, 9].map((at) => {
      const [p, q, r] = [...indices.slice(at, at + 3)].map((i) => outline[i]);
      return ((q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])) / 2;
    });
    assert.ok(areas.every((area) => area >= 0));
    assert.equal(areas.reduce((sum, area) => sum + area), 3);
  }
});

Deno.test("each material is a part, and the whole has them all", async () => {
  const picture = PNG.sync.write({ width: 1, height: 1, data: Buffer.of(9, 8, 7, 255) });
  const model = await load({
    "model.obj": `mtllib my paints.mtl\n${SQUARE}v 0 0 1 1 0.2 0\nusemtl red\nf 1 2 5\n` +
      "usemtl wood\nf 1/1 3/2 4/1\nusemtl far\nf 1/1 3/2 4/1\nusemtl red\nf 2 1 5",
    "my paints.mtl": "newmtl red\nKd 1 0.2 0\nd 0.6\n" +
      "newmtl wood\nKd 0 0 0\nmap_Kd -bm 1 -clamp on maps\\old oak.png\n" +
      "newmtl far\nmap_Kd C:\\art\\pine.png",
    "maps/old oak.png": picture,
    "pine.png": picture,
  });
  const [red, wood, far] = model.parts.map(({ material }) => material);
  assert.deepEqual([red.color, wood.color], [[255, 51, 0, 153], [255, 255, 255, 255]]);
  for (const { texture } of [wood, far]) assert.deepEqual(texture.sample(0, 0), [9, 8, 7, 255]);
  assert.deepEqual([...model.indices], [0, 1, 2, 1, 0, 2, 3, 4, 5, 6, 7, 8]);
  assert.deepEqual([...model.attributes.color.slice(8, 16)], [255, 51, 0, 255, 255, 255, 255, 255]);
  assert.deepEqual([...model.attributes.uv.slice(4, 10)], [0, 0, 0, 1, 1, 0.75]);
});

Deno.test("a missing material file is noted, and the shape is still read", async () => {
  const notes = [], bytes = Buffer.from(`mtllib gone.mtl\n${CLEAN}`);
  const [part] = await readObj(bytes, () => Promise.resolve(null), notes);
  assert.equal(part.indices.length, 6);
  assert.match(notes.join(), /"gone\.mtl" is missing/);
});

Deno.test("a bad OBJ is refused with its name and line", async () => {
  const textured = `mtllib a.mtl\nusemtl a\n${CLEAN}`;
  const cases = [
    [{ "model.obj": "v 0,5 1,5 0" }, /model\.obj: line 1: "0,5 1,5 0" is not 3 .*decimal point/],
    [{ "model.obj": `${SQUARE}f 1 2 9` }, /line 8: the corner "9" names none of the 4 v lines/],
    [{ "model.obj": `${SQUARE}f 0 1 2` }, /the corner "0"/],
    [{ "model.obj": `${SQUARE}f 1//2 2 3` }, /1 vn lines/],
    [{ "model.obj": `${SQUARE}f 1 2` }, /three corners/],
    [{ "model.obj": SQUARE }, /no faces/],
    [{ "model.obj": textured, "a.mtl": "newmtl a\nKd red" }, /a\.mtl: line 2: "red"/],
    [{ "model.obj": textured, "a.mtl": "newmtl a\nmap_Kd a.mtl" }, /model\.obj: a\.mtl: /],
    [{}, /model\.obj: no such file/],
  ];
  for (const [files, message] of cases) {
    await assert.rejects(load(files), { name: "InputError", message });
  }
});
