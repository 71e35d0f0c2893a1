import assert from "node:assert/strict";
import { assetPath } from "../../src/platform/assets.ts";
import { loadImage } from "../../src/formats/load.ts";
import { fractalNoise } from "../../src/math/noise.ts";
import { makeFlake, makeWaves } from "../../tools/assets/weather.ts";
import { IMAGES } from "../support/landscape.ts";
import { slow } from "../support/needs.ts";

Deno.test("noise with a period repeats, on both sides of zero", () => {
  for (let x = -7.3; x < 9; x += 0.83) {
    const here = fractalNoise(x, x * 0.6, 4, 3, 5);
    assert.ok(Math.abs(fractalNoise(x + 5, x * 0.6 - 10, 4, 3, 5) - here) < 1e-9);
    assert.notEqual(fractalNoise(x + 4, x * 0.6, 4, 3, 5), here);
  }
});

Deno.test("the built-in textures average mid grey, and tile without a seam", () => {
  for (const name of ["ground", "rock", "waves", "clouds"] as const) {
    const { width: size, data } = IMAGES[name];
    const mean = data.reduce((sum, byte) => sum + byte, 0) / size / size;
    assert.ok(Math.abs(mean - 128) < 1, `${name} averages ${mean}`);
    for (const [along, across] of [[1, size], [size, 1]]) {
      const step = (a: number, b: number) => {
        let sum = 0;
        for (let at = 0; at < size * along; at += along) {
          sum += Math.abs(data[at + a * across] - data[at + b * across]);
        }
        return sum;
      };
      const beside = (step(0, 1) + step(size - 2, size - 1)) / 2;
      assert.ok(step(size - 1, 0) < 1.25 * beside, `${name} has a seam`);
    }
  }
});

Deno.test("the tool makes the waves and the flake that are shipped", { ignore: slow }, async () => {
  assert.deepEqual(makeWaves(1), IMAGES.waves.data);
  assert.deepEqual(makeFlake().data, (await loadImage(assetPath("flake.png"))).data);
});
