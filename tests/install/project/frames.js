// Frames of a landscape, for comparing one engine with another. They are drawn from the package's
// inner modules, which are the ones that the window's page runs.
import { digest, numbers } from "./digest.js";

const inner = (path) => import(`./node_modules/@ridgewalk/ridgewalk/src/${path}.js`);
const SIDE = 33;

export async function drawFrames(threads) {
  const [{ buildWorld }, { Renderer }, { openFilm }, { valuesOf }, { LOOK }, { START }] =
    await Promise.all(
      ["scene/world", "frame/renderer", "explore/paths/film"]
        .concat("options/option", "options/look", "options/start").map(inner),
    );
  const list = numbers(2), values = new Float32Array(new SharedArrayBuffer(4 * SIDE * SIDE));
  list(values.length, 0, 25).forEach((rough, i) => {
    const x = i % SIDE - 16, y = Math.floor(i / SIDE) - 12;
    values[i] = 300 - x * x - y * y + rough;
  });
  const noise = () => ({ width: 16, height: 16, data: Uint8Array.from(list(1024, 60, 256)) });
  const world = buildWorld({
    grid: {
      ...{ width: SIDE, height: SIDE, values, col0: 0, row0: 0, stride: 1 },
      ...{ fullScale: null, cellSize: [40, 40], metresPerValue: 1 },
    },
    fileSize: [SIDE, SIDE],
    images: { ground: noise(), rock: noise(), waves: noise(), clouds: noise(), flake: noise() },
    options: { water: 40 },
  });
  const renderer = new Renderer({ threads }), digests = {};
  renderer.load(world);
  const views = {
    orbit: { view: "orbit" },
    shore: { camera: [16, 36, 70, 0, -3], snow: true, time: 17.5 },
  };
  for (const [name, options] of Object.entries(views)) {
    const view = openFilm(world, { ...valuesOf({ ...LOOK, ...START }, {}), ...options }, 1.5).view(
      7,
    );
    const size = { width: 96, height: 64, samples: 2 };
    digests[name] = await digest(await renderer.draw(view, size, { buffers: true }));
  }
  renderer.close();
  return digests;
}
