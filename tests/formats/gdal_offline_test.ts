import assert from "node:assert/strict";
import { join } from "node:path";
import { loadMap } from "../../src/formats/load.ts";
import { withFolder } from "../support/folder.ts";
import { lacksProgram } from "../support/needs.ts";

/** Files that name `target` as the place of their cells. */
function pointers(target) {
  const vrt =
    '<VRTDataset rasterXSize="2" rasterYSize="2"><VRTRasterBand dataType="Byte" band="1">' +
    `<SimpleSource><SourceFilename>${target}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>`;
  return {
    "a.vrt": vrt,
    "disguised.grid": `<!-- -->${vrt}`,
    "a.ers":
      `DatasetHeader Begin\nDataFile = "${target}"\nDataSetType = Translated\nDataType = Raster\n` +
      "RasterInfo Begin\nCellType = Unsigned8BitInteger\nNrOfLines = 2\nNrOfCellsPerLine = 2\n" +
      "NrOfBands = 1\nRasterInfo End\nDatasetHeader End\n",
    "a.mpr":
      `[Ilwis]\nType=BaseMap\n[BaseMap]\nType=Map\n[Map]\nType=MapStore\nSize=2 2\nGeoRef=${target}\n` +
      `[MapStore]\nData=${target}\nType=Byte\n`,
    "a.service":
      `<GDAL_WMS><Service name="TMS"><ServerUrl>${target.replace(/^.*?(?=http)/, "")}</ServerUrl>` +
      "</Service><DataWindow><UpperLeftX>0</UpperLeftX><UpperLeftY>9</UpperLeftY><LowerRightX>9</LowerRightX>" +
      "<LowerRightY>0</LowerRightY><TileLevel>0</TileLevel></DataWindow></GDAL_WMS>",
  };
}

Deno.test(
  "GDAL never fetches what a file points at",
  { ignore: lacksProgram("gdalinfo") },
  () =>
    withFolder(async (folder) => {
      let requests = 0;
      await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => {
        requests++;
        return new Response(null, { status: 404 });
      });
      const url = `http://127.0.0.1:${server.addr.port}/a.tif`;
      for (const target of [`/vsicurl/${url}`, `/vsicurl_streaming/${url}`]) {
        for (const [name, text] of Object.entries(pointers(target))) {
          await Deno.writeTextFile(join(folder, name), text);
          await assert.rejects(loadMap(join(folder, name)), { name: "InputError" }, name);
          assert.equal(requests, 0, name);
        }
      }
      // Left to itself, GDAL does.
      await new Deno.Command("gdalinfo", { args: ["-checksum", join(folder, "disguised.grid")] })
        .output();
      assert.ok(requests > 0);
    }),
);
