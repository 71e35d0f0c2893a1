import assert from "node:assert/strict";
import { DepthTarget } from "../../../src/raster/visibility/depth_target.ts";
import { CARD, Foliage } from "../../../src/scene/trees/foliage.ts";
import { BORDER } from "../../../src/scene/trees/sprites.ts";

const SIDE = 128;

/** The picture after square cards of one colour and cover, 1 away, are laid on a plain background. */
function draw(texelsAcross, cards, background, isHidden = () => false) {
  const target = new DepthTarget(), pixels = new Int32Array(SIDE * SIDE).fill(pack(background));
  target.reset(0, SIDE, 0, SIDE);
  for (let at = 0; at < pixels.length; at++) {
    if (isHidden(at % SIDE, at / SIDE | 0)) target.depth[at] = 2;
  }
  const projection = { centreX: SIDE / 2, centreY: SIDE / 2, focalX: SIDE, focalY: SIDE };
  const foliage = new Foliage({ target, projection, pixels, pitch: SIDE, origin: 0 });
  const span = texelsAcross + 2 * BORDER;
  const ends = Int16Array.from(
    { length: 2 * span },
    (_, at) => at % 2 ? span - BORDER - 1 : BORDER,
  );
  CARD.set([0, 1, -0.5, 1, 0.5, 1, 0, -1]);
  foliage.open();
  for (const [colour, cover] of cards) {
    const texels = new Int32Array(span * span).fill(cover << 16);
    const tones = new Int32Array(256).fill(pack(colour));
    const paint = {
      tones,
      leaves: 0,
      bark: 0,
      left: 0,
      right: 0,
      veil: 0,
      veiled: 0,
      opacity: 256,
    };
    foliage.draw(
      { width: texelsAcross, height: texelsAcross, texels, ends },
      paint,
      0,
      0,
      SIDE,
      SIDE,
    );
  }
  foliage.layOver();
  return (x, y) => [...new Uint8Array(pixels.buffer, 4 * (y * SIDE + x), 4)];
}

function pack([red, green, blue]) {
  return red | green << 8 | blue << 16 | 255 << 24;
}

for (const [name, texels] of [["small", 16], ["large", 128]]) {
  Deno.test(`${name} cards that half cover a pixel are blended from front to back`, () => {
    const front = [200, 40, 120], back = [20, 100, 240], ground = [80, 220, 0];
    const pixel = draw(texels, [[front, 128], [back, 128]], ground)(70, 60);
    for (const at of [0, 1, 2]) {
      const expected = front[at] / 2 + back[at] / 4 + ground[at] / 4;
      assert.ok(Math.abs(pixel[at] - expected) <= 3, `${pixel}`);
    }
    assert.equal(pixel[3], 255);
  });

  Deno.test(`a hill cuts a ${name} card along its slope`, () => {
    const hill = (x, y) => y > 40 + Math.abs(x - 75) / 2 && y > 42;
    const pixelAt = draw(texels, [[[200, 0, 0], 255]], [0, 0, 0], hill);
    for (let y = 8; y < SIDE - 8; y++) {
      for (let x = 8; x < SIDE - 8; x++) assert.equal(pixelAt(x, y)[0], hill(x, y) ? 0 : 200);
    }
  });
}
