import assert from "node:assert/strict";
import { perspective } from "../../../src/math/matrix.ts";
import { drawTriangles } from "../../../src/raster/gl/draw.ts";
import { Framebuffer } from "../../../src/raster/gl/framebuffer.ts";
import { Texture, type TextureOptions, textureShader } from "../../../src/raster/gl/texture.ts";
import { HOSTILE, times } from "./cases.ts";

function grey(width: number, values: number[], options?: TextureOptions) {
  const data = Uint8Array.from(values.flatMap((value) => [value, value, value, 255]));
  return new Texture({ width, height: values.length / width, data }, options);
}

Deno.test("bilinear filtering is exact at texel centres and linear between them", () => {
  const texture = grey(2, [0, 100, 40, 220]);
  assert.equal(texture.sample(0.75, 0.25)[0], 100);
  assert.equal(texture.sample(0.25, 0.75)[0], 40);
  assert.equal(texture.sample(0.375, 0.5)[0], (25 + 85) / 2);
});

Deno.test("each wrap mode continues a texture its own way", () => {
  const row = (wrap: TextureOptions["wrap"]) => {
    const texture = grey(3, [1, 2, 3], { wrap, filter: "nearest" });
    return times(12, (i) => texture.sample((i - 3.5) / 3, 0)[0]).join("");
  };
  assert.equal(row("repeat"), "312312312312");
  assert.equal(row("clamp"), "111112333333");
  assert.equal(row("mirror"), "332112332112");
  assert.equal(grey(2, [0, 100]).sample(0, 0)[0], 50);
  assert.equal(grey(2, [0, 100], { wrap: "clamp" }).sample(0, 0)[0], 0);
});

Deno.test("mipmaps keep the mean, also of odd sides, and blend by level", () => {
  assert.equal(grey(3, [0, 0, 0, 0, 0, 0, 0, 0, 180]).sample(0.1, 0.1, 1)[0], 20);
  assert.equal(grey(5, [0, 0, 250, 0, 100]).sample(0.25, 0, 1)[0], 50);
  assert.equal(grey(1, [0, 0, 0, 200]).sample(0, 0, 99)[0], 50);
  assert.equal(grey(2, [0, 200]).sample(0.25, 0, 0.25)[0], 25);
  assert.equal(grey(2, [0, 200], { filter: "bilinear" }).sample(0.25, 0, 1)[0], 0);
});

Deno.test("a chequered floor fades to grey in the distance, but only with mipmaps", () => {
  const farRow = (filter: TextureOptions["filter"]) => {
    const target = new Framebuffer(32, 32);
    const floor = {
      positions: [-900, -1, 9, 900, -1, 9, 0, -1, -900],
      attributes: [-900, 9, 900, 9, 0, -900],
    };
    drawTriangles(target, floor, {
      transform: perspective(70, 1, 0.1, Infinity),
      shader: textureShader(grey(2, [0, 200, 200, 0], { filter })),
    });
    return new Set(times(32, (x) => target.data[(17 * 32 + x) * 4]));
  };
  assert.deepEqual(farRow("trilinear"), new Set([100]));
  assert.deepEqual(farRow("nearest"), new Set([0, 200]));
});

Deno.test("any coordinate and level reads a colour of the texture", () => {
  for (const wrap of ["repeat", "clamp", "mirror"] as const) {
    for (const filter of ["nearest", "bilinear", "trilinear"] as const) {
      const texture = grey(3, [10, 20, 30, 40, 50, 60], { wrap, filter });
      for (const t of HOSTILE) {
        for (const level of HOSTILE) {
          const [red] = texture.sample(t, -t, level);
          assert.ok(red > 9.99 && red < 60.01, `${wrap} ${filter} ${t} ${level}: ${red}`);
        }
      }
    }
  }
});

Deno.test("a texture is a copy, and refuses data of the wrong length", () => {
  const image = new Framebuffer(1, 1), texture = new Texture(image);
  image.clear({ color: [9, 9, 9] });
  assert.deepEqual(texture.sample(0, 0), [0, 0, 0, 255]);
  assert.throws(() => new Texture({ ...image, width: 2 }), /8 bytes of RGBA, not 4/);
});
