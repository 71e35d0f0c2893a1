import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { PNG } from "npm:pngjs@7.0.0";
import { slow } from "../../support/needs.ts";
import { HILLS, sharesOf } from "../../support/planet.ts";
import { planetTiles, terrariumPng, withServer } from "../../support/tile_server.ts";
import { namesIn, readPng, ridgewalk, succeeded, testInFolder } from "../support.ts";
import {
  assertWithin,
  CELL,
  exported,
  HEIGHT,
  hills,
  holed,
  valuesOf,
  WIDTH,
  writeGrid,
} from "./support.ts";

const inThrees = (items) =>
  Array.from({ length: items.length / 3 }, (_, n) => items.slice(3 * n, 3 * n + 3));

/** Checks a three.js geometry against the map, and that its texture lies north up. */
function checkGeometry(geometry, heightAt, maxError, vOfNorth) {
  const { position, uv, normal } = (geometry.index ? geometry.toNonIndexed() : geometry).attributes;
  const points = Array.from({ length: position.count }, (_, v) => {
    const i = position.getX(v) / CELL + (WIDTH - 1) / 2,
      j = position.getZ(v) / CELL + (HEIGHT - 1) / 2;
    assert.ok(Math.abs(uv.getX(v) - i / (WIDTH - 1)) < 1e-5);
    assert.ok(Math.abs(Math.abs(uv.getY(v) - vOfNorth) - j / (HEIGHT - 1)) < 1e-5);
    const east = (heightAt(i + 1, j) - heightAt(i - 1, j)) / 2 / CELL;
    const south = (heightAt(i, j + 1) - heightAt(i, j - 1)) / 2 / CELL;
    if (i % (WIDTH - 1) && j % (HEIGHT - 1) && Number.isFinite(east + south)) {
      const off = [normal.getX(v) + east * normal.getY(v), normal.getZ(v) + south * normal.getY(v)];
      assert.ok(Math.hypot(...off) < 0.003);
    }
    return [i, j, position.getY(v)];
  });
  assert.ok(assertWithin(inThrees(points), valuesOf(heightAt), WIDTH, maxError) > maxError * 0.9);
}

testInFolder("a GLB passes gltf-validator, and three.js finds the map in it", async (folder) => {
  const { validateBytes } = await import("npm:gltf-validator@2.0.0-dev.3.10");
  const { GLTFLoader } = await import("npm:three@0.188.0/addons/loaders/GLTFLoader.js");
  writeGrid(folder, "map.asc", holed);
  await exported("map.asc -o map.glb --max-error 6 --voids open", folder);
  const bytes = Deno.readFileSync(join(folder, "map.glb"));
  const { issues } = await validateBytes(bytes);
  assert.deepEqual(issues.messages.filter(({ severity }) => severity < 2), []);
  const [mesh] = (await new GLTFLoader().parseAsync(bytes.buffer, "")).scene.children;
  checkGeometry(mesh.geometry, holed, 6, 0);
  assert.equal(mesh.material.map.image.width, 1024);
}, slow);

testInFolder(
  "an OBJ comes with its colours, and three.js reads all three files",
  async (folder) => {
    const { OBJLoader } = await import("npm:three@0.188.0/addons/loaders/OBJLoader.js");
    const { MTLLoader } = await import("npm:three@0.188.0/addons/loaders/MTLLoader.js");
    writeGrid(folder, "map.asc", hills);
    Deno.writeTextFileSync(join(folder, "table.txt"), "0 0 0 0\n510 255 0 0\n");
    const flags = ["--max-error", "4", "--palette", "table.txt", "--exaggerate", "2"];
    succeeded(await ridgewalk(["export", "map.asc", "-o", "out/my map.obj", ...flags], folder));
    assert.deepEqual(namesIn(join(folder, "out")), [
      "my map.obj",
      "my_map-texture.png",
      "my_map.mtl",
    ]);
    const read = (name) => Deno.readTextFileSync(join(folder, "out", name));
    const model = new OBJLoader().parse(read("my map.obj")), [mesh] = model.children;
    checkGeometry(mesh.geometry, (i, j) => 2 * hills(i, j), 8, 1);
    const { materialsInfo } = new MTLLoader().parse(read(model.materialLibraries[0]), "");
    const { width, height, data } = readPng(
      folder,
      "out",
      materialsInfo[mesh.material.name].map_kd,
    );
    for (const [i, j] of [[8, 3], [39, 2], [55, 22], [24, 22], [39, 41]]) {
      const [x, y] = [i / (WIDTH - 1) * width | 0, j / (HEIGHT - 1) * height | 0];
      assert.ok(Math.abs(data[4 * (y * width + x)] - hills(i, j) / 2) < 3, `the red at ${i},${j}`);
    }
  },
  slow,
);

function facesOf(bytes) {
  const view = new DataView(bytes.buffer), count = view.getUint32(80, true);
  assert.equal(bytes.length, 84 + 50 * count);
  return Array.from(
    { length: count },
    (_, face) =>
      inThrees(Array.from({ length: 12 }, (_, n) => view.getFloat32(84 + 50 * face + 4 * n, true))),
  );
}

testInFolder("an STL is one closed solid, with voids and a coast too", async (folder) => {
  writeGrid(folder, "map.asc", holed);
  await exported("map.asc -o map.stl --max-error 5 --voids open --width-mm 120", folder);
  const faces = facesOf(Deno.readFileSync(join(folder, "map.stl"))), edges = new Set();
  for (const [normal, ...corners] of faces) {
    assert.ok(Math.abs(Math.hypot(...normal) - 1) < 1e-6);
    corners.forEach((from, n) => edges.add(`${from} ${corners[(n + 1) % 3]}`));
  }
  assert.equal(edges.size, 3 * faces.length, "no edge is run twice the same way");
  for (const edge of edges) assert.ok(edges.has(edge.split(" ").reverse().join(" ")), edge);
  const points = faces.flatMap((face) => face.slice(1));
  assert.equal(new Set(points.map(String)).size - edges.size / 2 + faces.length, 2, "Euler's rule");

  const ends = (end) => [0, 1].map((axis) => end(...points.map((point) => point[axis])));
  assert.deepEqual([ends(Math.min), ends(Math.max)], [[0, 0], [120, 86]]);
  const inCells = ([x, y, z]) => [x / 2, HEIGHT - 1 - y / 2, (z - 2.4) / 2 * CELL];
  const top = faces.filter(([[, , up]]) => up > 0).map((face) => face.slice(1).map(inCells));
  assertWithin(top, valuesOf((i, j) => holed(i, j) || 0), WIDTH, 5);
});

testInFolder("a draped tile set lies in its place on a part of another", async (folder) => {
  // Terrarium's green is the height, so this is green east of a meridian and north of a parallel.
  const [east, south] = sharesOf(46.505, 8.01);
  const imagery = (path, { url }) => {
    const tiles = [`${new URL(url).origin}/photo/{z}/{x}/{y}.png`];
    if (path === "/photo.json") return Response.json({ tiles, minzoom: 0, maxzoom: 14 });
    const [z, x, y] = /^\/photo\/(\d+)\/(\d+)\/(\d+)/.exec(path)?.slice(1).map(Number) ?? [];
    const isGreen = (i, j) =>
      x + (i + 0.5) / 64 > east * 2 ** z && y + (j + 0.5) / 64 < south * 2 ** z;
    return z <= 14 ? new Response(terrariumPng(64, (i, j) => isGreen(i, j) ? 250 : 0)) : undefined;
  };
  await withServer([imagery, planetTiles(HILLS, 11, 256)], async ({ url, template }) => {
    const part = "--goto 46.5,8 --radius 1500 --max-size 50 --cache cache --encoding terrarium";
    await exported(`${template} ${part} --drape ${url}/photo.json -o map.obj`, folder);
  });
  const { width, height, data } = PNG.sync.read(
    Buffer.from(Deno.readFileSync(join(folder, "map-texture.png"))),
  );
  // The lines lie 767 m east and 556 m north of the middle.
  const greenAt = (x, y) =>
    data[4 * (((0.5 - y / 3000) * height | 0) * width + ((0.5 + x / 3000) * width | 0)) + 1];
  assert.deepEqual([greenAt(880, 670), greenAt(650, 670), greenAt(880, 440)], [250, 0, 0]);
}, slow);
