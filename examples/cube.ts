// A spinning textured cube in the terminal, until Ctrl-C or for a number of frames.
//
//   deno run examples/cube.ts [FRAMES]
import {
  drawTriangles,
  Framebuffer,
  multiply,
  perspective,
  rotation,
  type Run,
  TerminalScreen,
  Texture,
  translation,
} from "../mod.ts";

const tiles = new Framebuffer(64, 64);
for (let i = 0; i < 64 * 64; i++) {
  tiles.data.set((i >> 4 ^ i >> 10) & 1 ? [245, 235, 215] : [225, 95, 45], i * 4);
}
const texture = new Texture(tiles, { wrap: "clamp" });

const face = {
  positions: [-1, -1, 1, 1, -1, 1, 1, 1, 1, -1, 1, 1],
  attributes: [0, 1, 1, 1, 1, 0, 0, 0],
  indices: [0, 1, 2, 0, 2, 3],
};
const sides = [
  ...[0, 90, 180, 270].map((degrees) => rotation([0, 1, 0], degrees)),
  ...[90, 270].map((degrees) => rotation([1, 0, 0], degrees)),
];

const screen = new TerminalScreen();
const frames = Number(Deno.args[0] ?? Infinity);
for (let frame = 0; frame < frames; frame++) {
  const tick = new Promise((resolve) => setTimeout(resolve, 1000 / 30));
  // Twice the screen's size, so that edges come out smooth.
  const target = new Framebuffer(screen.width * 2, screen.height * 2);
  target.clear({ color: [18, 24, 38] });
  const projection = perspective(45, target.width / target.height, 0.1, 10);
  const spin = multiply(rotation([1, 0, 0], 25 + frame), rotation([0, 1, 0], 35 + frame * 2));
  for (const side of sides) {
    const model = multiply(translation([0, 0, -5]), spin, side);
    // The third column is the face's normal; the light is above the eye.
    const light = 0.3 + 0.7 * Math.max(0, 0.6 * model[9] + 0.8 * model[10]);
    const shader = (run: Run): void => {
      texture.paint(run);
      for (let i = 0; i < run.length * 4; i++) if (i % 4 < 3) run.colors[i] *= light;
    };
    drawTriangles(target, face, { transform: multiply(projection, model), cull: "back", shader });
  }
  await screen.present(target);
  await tick;
}
