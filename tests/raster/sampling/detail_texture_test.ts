import assert from "node:assert/strict";
import { seededRandom } from "../../../src/math/random.ts";
import { detailTextureOf, sampleGrey } from "../../../src/raster/sampling/detail_texture.ts";

Deno.test("a detail texture of any size gives each texel, and their means across its edges", () => {
  const random = seededRandom(4);
  for (const size of [1, 2, 4, 8, 16, 64]) {
    const data = Uint8Array.from({ length: size * size }, () => 4 * Math.floor(64 * random()));
    const texture = detailTextureOf({ width: size, height: size, data });
    const at = (x, y) => data[y % size * size + x % size];
    for (let y = 0; y < size; y++) {
      for (let x = 0; x < size; x++) {
        const mean = (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) / 4;
        assert.equal(sampleGrey(texture, 0, 256 * x + 128, 256 * y + 128), at(x, y));
        assert.equal(sampleGrey(texture, 0, 256 * x + 256, 256 * y + 256), mean);
        if (size === 1 || (x | y) & 1) continue;
        assert.equal(sampleGrey(texture, 1, 256 * x + 256, 256 * y + 256), mean);
      }
    }
  }
});
