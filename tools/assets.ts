// Makes everything in assets/ from a seed: deno run -A tools/assets.ts [FILE...]
import { encodeBmp } from "../src/formats/write/bmp.ts";
import { encodeGreyPng, encodePng, filterUp } from "../src/formats/write/png.ts";
import { CAVE, makeCave } from "./assets/cave.ts";
import { makeCliff } from "./assets/cliff.ts";
import { makeGround } from "./assets/ground.ts";
import { makeRock } from "./assets/rock.ts";
import { makeValley, VALLEY } from "./assets/valley.ts";
import { makeClouds, makeFlake, makeWaves } from "./assets/weather.ts";

const SEED = 1;

const SCENES = {
  valley: {
    file: "valley.png",
    options: {
      heights: [0, VALLEY.top],
      cellSize: [VALLEY.cellSize, VALLEY.cellSize],
      water: VALLEY.water,
      trees: true,
    },
    camera: [479, 776, 60, 4, 1],
  },
  cave: {
    file: "cave.bmp",
    options: { heights: [0, CAVE.top], cellSize: [CAVE.cellSize, CAVE.cellSize], detail: 1.5 },
    camera: [194, 261, 5.7, 0, 5],
  },
};

/** Heights keep 14 of their 16 bits: steps of 9 cm, and a file a fifth smaller. */
function encodeValley(): Promise<Uint8Array> {
  const { size, values } = makeValley(SEED);
  const levels = Uint16Array.from(values, (metres) => 4 * Math.round(metres / VALLEY.top * 16383));
  return encodeGreyPng(size, size, levels, filterUp);
}

function encodeTile(grey: Uint8Array): Promise<Uint8Array> {
  return encodeGreyPng(Math.sqrt(grey.length), Math.sqrt(grey.length), grey, filterUp);
}

const MAKERS: Record<string, () => Uint8Array | Promise<Uint8Array>> = {
  "valley.png": encodeValley,
  "cave.bmp": () => encodeBmp(makeCave(SEED)),
  "ground.png": () => encodeTile(makeGround(SEED)),
  "cliff.png": () => encodeTile(makeCliff(SEED)),
  "rock.png": () => encodeTile(makeRock(SEED)),
  "waves.png": () => encodeTile(makeWaves(SEED)),
  "clouds.png": () => encodeTile(makeClouds(SEED)),
  "flake.png": () => encodePng(makeFlake()),
  "scenes.json": () => new TextEncoder().encode(JSON.stringify(SCENES, null, 2) + "\n"),
};

const known = Object.keys(MAKERS);
for (const name of Deno.args.length > 0 ? Deno.args : known) {
  if (!known.includes(name)) {
    console.error(`There is no asset ${JSON.stringify(name)}. Choose from ${known.join(", ")}.`);
    Deno.exit(2);
  }
  const bytes = await MAKERS[name]();
  await Deno.writeFile(new URL(`../assets/${name}`, import.meta.url), bytes);
  console.log(`${name}: ${bytes.length} bytes`);
}
