import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { asciiGrid, cells, hill, near, open, placed, tiff } from "./files.ts";

const flat = (tags) => tiff(2, 2, [5, 5, 5, 5], "Int16", tags);

Deno.test("a projection's scale is corrected where it is off by more than 1%", async () => {
  // World Mercator at 60°N, where a degree of longitude is 55.800 km.
  const { info, grid } = await open("a.tif", flat(placed(3395, 0, 8362798.5, 100)));
  for (const size of info.cellSizeM) near(size, 100 * 55.8 / 111.3195, 0.005);
  assert.deepEqual([grid.latitude, grid.body, grid.cellSize], [60, "earth", info.cellSizeM]);
  // Antarctic polar stereographic has a scale of 0.97277 at the pole.
  const pole = await open("a.tif", flat(placed(3031, -100, 100, 100)));
  for (const size of pole.info.cellSizeM) near(size, 100 / 0.97277, 0.005);
  assert.equal(pole.grid.latitude, -90);
  assert.deepEqual((await open("a.tif", flat(placed(32610, 2e5, 4e6, 30)))).info.cellSizeM, [
    30,
    30,
  ]);
});

Deno.test("coordinates that can't be in the stated system are taken for what they are", async () => {
  const metres = await open("a.tif", flat(placed(4326, 5e5, 5.2e6, 10)));
  assert.deepEqual([metres.info.cellSizeM, metres.grid.latitude], [[10, 10], undefined]);
  assert.match(metres.info.notes.join(), /cannot be degrees/);
  for (const code of [3857, 32610]) {
    const { info } = await open("a.tif", flat(placed(code, -122, 38, 1 / 3600)));
    near(info.cellSizeM[1], 110996 / 3600, 0.001);
    assert.match(info.notes.join(), /taken as degrees; --cell-size/);
  }
});

Deno.test("unstated coordinates are degrees only if the relief suits that", async () => {
  const cellOf = async (relief) => {
    const values = hill(20, 20).map((share) => 100 + share * relief);
    return (await open("a.asc", asciiGrid(20, 20, values, { x: 10, y: 10, cell: 0.5 }))).info
      .cellSizeM[1];
  };
  assert.equal(await cellOf(4), 0.5);
  near(await cellOf(900), 55325, 5);
});

Deno.test("a turned or mirrored grid is resampled with north up, and measured as stored", async () => {
  const heightAt = (x, y) => (x - 5e5) / 10 + (y - 4e6) / 5;
  for (
    const [dx, rx, ry, dy] of [[8, 6, 6, -8], [-10, 0, 0, -10], [0, 10, 10, 0], [10, 3, 0, -10]]
  ) {
    const values = cells(
      12,
      9,
      (i, j) =>
        heightAt(5e5 + (i + 0.5) * dx + (j + 0.5) * rx, 4e6 + (i + 0.5) * ry + (j + 0.5) * dy),
    );
    const matrix = Float64Array.of(dx, rx, 0, 5e5, ry, dy, 0, 4e6, 0, 0, 0, 0, 0, 0, 0, 1);
    const tags = { 34735: placed(32610)[34735], 34264: matrix };
    const { info, grid, geo } = await open("a.tif", tiff(12, 9, values, "Float64", tags));
    assert.deepEqual([info.width, info.height, info.nodataCount, info.max], [
      12,
      9,
      0,
      Math.max(...values),
    ]);
    near(info.cellSizeM[0], Math.hypot(dx, ry), 1e-9);
    assert.match(info.notes.join(), /north up/);
    const errors = cells(grid.width, grid.height, (col, row) =>
      Math.abs(
        grid.values[row * grid.width + col] -
          heightAt(
            geo.west + (col + 0.5) * geo.cellWidth,
            geo.north - (row + 0.5) * geo.cellHeight,
          ),
      )).filter(Number.isFinite);
    near(errors.length, 12 * 9, 8, "the count of cells with data");
    // Only the outer half of an edge cell has nothing to be interpolated towards.
    assert.ok(
      errors.filter((error) => error < 1e-4).length >= 80 && Math.max(...errors) < 1.6,
    );
  }
});

Deno.test("a TIFF's harmless faults don't keep it from opening", async () => {
  const values = [1, 2, 3, 4],
    read = async (file) => {
      const { grid, info } = await open("a.tif", file);
      assert.deepEqual([...grid.values], values);
      return info.notes.join();
    };
  const unknownType = tiff(2, 2, values, "Int16", { 65000: [1] });
  unknownType.writeUInt16LE(99, unknownType.length - 14);
  await read(unknownType);
  const badLink = tiff(2, 2, values, "Int16");
  badLink.writeUInt32LE(999999, badLink.length - 4);
  assert.match(await read(badLink), /damaged or cut off/);
  const padded = (bytes) => deflateSync(new Uint8Array([...bytes, ...new Uint8Array(120)]));
  await read(tiff(2, 2, values, "Int16", { 259: [8], 278: [32] }, padded));
  assert.match(
    await read(tiff(2, 2, values, "Int16", { 42113: "None" })),
    /"None", is not a number/,
  );
});
