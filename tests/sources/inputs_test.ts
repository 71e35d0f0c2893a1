import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { pathsRead, stampOfMaps } from "../../src/sources/inputs.ts";
import { testWithMaps } from "./support.ts";

testWithMaps(
  "a map's inputs include what it lists, and a change to those is seen",
  async (maps) => {
    const { write, folder } = maps, tiles = join(folder, "tiles");
    const rects = ["Src", "Dst"].map((of) => `<${of}Rect xOff="0" yOff="0" xSize="2" ySize="2"/>`);
    const vrt = write(
      "all.vrt",
      `<VRTDataset rasterXSize="2" rasterYSize="2"><VRTRasterBand band="1"><SimpleSource>
    <SourceFilename relativeToVRT="1">part.tif</SourceFilename>${rects.join("")}
    </SimpleSource></VRTRasterBand></VRTDataset>`,
    );
    const json = write("set.json", '{"tilejson":"3.0.0","tiles":["tiles/{z}/{x}/{y}.png"]}');
    for (
      const [map, member, paths] of [
        [vrt, "part.tif", [vrt, join(folder, "part.tif")]],
        [json, "tiles/0/0/0.png", [json, tiles]],
        [`${tiles}/{z}/{x}/{y}.png`, "tiles/1/0/0.png", [tiles]],
      ]
    ) {
      write(member, "old");
      assert.deepEqual((await pathsRead([map])).map((path) => resolve(path)), paths);
      const before = await stampOfMaps([map]);
      assert.equal(await stampOfMaps([map]), before);
      write(member, "newer");
      assert.notEqual(await stampOfMaps([map]), before, map);
    }
  },
);
