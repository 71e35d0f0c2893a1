// Frames of a landscape, for comparing one engine with another.
import { digest, numbers } from "./digest.js";

const SIDE = 33;
const values = numbers(2)(SIDE * SIDE, 0, 25).map((rough, i) => {
  const x = i % SIDE - 16, y = Math.floor(i / SIDE) - 12;
  return 300 - x * x - y * y + rough;
});

export const HEIGHTS = { width: SIDE, height: SIDE, values };
export const SIZE = { width: 96, height: 64 };
export const MAP = { cellSize: [40, 40], water: 40, still: true };
export const VIEWS = {
  above: { camera: { col: 16, row: 44, alt: 900, heading: 0, pitch: -35 }, look: {} },
  shore: {
    camera: { col: 16, row: 32, alt: 70, heading: 20, pitch: -3 },
    look: { snow: true, time: 17.5, trees: true },
  },
};

export const digestOfColors = ({ data }) => digest({ data, depth: [], stencil: [] });

export async function renderFrames(renderView) {
  const digests = {};
  for (const [name, { camera, look }] of Object.entries(VIEWS)) {
    const picture = await renderView(HEIGHTS, { ...MAP, ...SIZE, ...look, camera });
    digests[name] = await digestOfColors(picture);
  }
  return digests;
}
