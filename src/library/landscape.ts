import type { Image } from "../core/grid.ts";
import { arrive } from "../explore/arrival.ts";
import { openingNotes } from "../explore/camera/start.ts";
import { openFilm } from "../explore/paths/film.ts";
import { forStills } from "../frame/finish.ts";
import { mostSamples } from "../frame/frame.ts";
import { defaultThreads, Renderer } from "../frame/renderer.ts";
import { FIGURE } from "../options/figure.ts";
import { LAYERS } from "../options/layers.ts";
import { LOOK, lookOf } from "../options/look.ts";
import { valuesOf } from "../options/option.ts";
import { LONGEST_SIDE, START, type ViewOptions } from "../options/start.ts";
import * as is from "../options/values.ts";
import { type LandscapeOptions, OVERLAYS, PICTURES, WORLD } from "../options/world.ts";
import { checkImage } from "../raster/gl/framebuffer.ts";
import type { Camera } from "../scene/view.ts";
import { buildWorld, creditOf } from "../scene/world.ts";
import type { WorldSource } from "../terrain/source.ts";
import { loadSceneImages } from "./assets.ts";
import { checkOptions, type Checks, checksOf, IMAGE, rivalNotes } from "./checks.ts";
import { Figure } from "./figure.ts";
import { georeferenceOf, type HeightMap, pathOrUrlOf, tilesBehind } from "./files.ts";
import { groundOfHeights, type Heights } from "./heights.ts";
import { copyOf, imagePlaces } from "./images.ts";
import { type LayerRequest, withLayers } from "./layers/layers.ts";
import { readOverlays, withPlacesFound } from "./layers/overlay_files.ts";
import { placeOverlays } from "./layers/overlays.ts";
import { exploreOptionsOf, paletteOf } from "./opening.ts";

const LANDSCAPE_CHECKS: Checks = {
  ...checksOf({ ...WORLD, ...LAYERS, ...OVERLAYS, ...LOOK }),
  drape: {
    expected: `${IMAGE.expected}, or a file`,
    accepts: (value: unknown): boolean =>
      IMAGE.accepts(value) || is.FILE.accepts(value) || value instanceof URL,
  },
  ...Object.fromEntries(Object.keys(PICTURES).map((key) => [key, IMAGE])),
  snowTexture: {
    expected: `${IMAGE.expected}, or false`,
    accepts: (value: unknown): boolean => IMAGE.accepts(value) || is.SWITCH.accepts(value),
  },
  threads: is.whole(0, 64),
};

const VIEW_CHECKS: Checks = {
  ...checksOf({ ...LOOK, ...START }),
  width: is.whole(1, LONGEST_SIDE),
  height: is.whole(1, LONGEST_SIDE),
  frame: is.between(0, 0x7fffffff),
};

/** A place may be a name, which can't be checked until the overlays are read. */
function withNamesUnchecked(checks: Checks): Checks {
  return Object.fromEntries(
    Object.entries(checks).map(([key, kind]) => [key, kind && "takesNames" in kind ? null : kind]),
  );
}

/** A view of a landscape, top row first. Its arrays are yours to keep. */
export interface Picture extends Image<ArrayBuffer> {
  /** Distance along the view axis to ground or water, in ground units; Infinity for sky. */
  readonly depth: Float32Array;
  /** 0 for sky, 1 for terrain, 2 for water. */
  readonly stencil: Uint8Array;
  /** Where it was taken from. */
  readonly camera: Camera;
  /** What was guessed for this view, or left out of it, such as a scale bar that would be false. */
  readonly notes: readonly string[];
}

/** A map with its light and colour worked out, ready for any number of pictures. */
export interface Landscape extends Disposable {
  /** What was guessed in showing the map, and whom to credit for a tile set. */
  readonly notes: readonly string[];
  /** Draws a picture. Calls take their turns, so they needn't wait for each other. */
  render(options?: ViewOptions): Promise<Picture>;
  /** Ends its worker threads, which would keep the program alive. `using` does this too. */
  close(): void;
}

/**
 * Prepares a map for many pictures. It draws on the calling thread unless given `threads`; if it is
 * given them, close it.
 *
 * ```ts
 * import { openLandscape } from "@ridgewalk/ridgewalk";
 * import { assertDepth } from "@ridgewalk/ridgewalk/testing";
 *
 * const plain = { width: 9, height: 9, values: new Float32Array(81).fill(100) };
 * using landscape = await openLandscape(plain, { cellSize: [30, 30], exaggerate: 1 });
 * for (const alt of [110, 150]) {
 *   const camera = { col: 4, row: 4, alt, heading: 0, pitch: -90 };
 *   const picture = await landscape.render({ width: 32, height: 18, camera });
 *   assertDepth(picture, 16, 9, alt - 100, { tolerance: 0.001 });
 * }
 * ```
 */
export async function openLandscape(
  map: HeightMap | Heights,
  options: LandscapeOptions = {},
): Promise<Landscape> {
  checkOptions(options, withNamesUnchecked(LANDSCAPE_CHECKS));
  const { threads = 0, snowTexture } = options;
  const flake = typeof snowTexture === "object" ? snowTexture : options.flake;
  const scene = valuesOf({ ...WORLD, ...LOOK }, { ...options, snowTexture: snowTexture !== false });
  const own: Record<string, Image> = {};
  for (const [name, image] of Object.entries(valuesOf(PICTURES, { ...options, flake }))) {
    if (image === undefined) continue;
    checkImage(image);
    own[name] = copyOf(image);
  }
  const drape = drapeOf(options.drape), held = groundOf(map);
  const ground = { ...held, ...await tilesBehind(held.grid) };
  const images = { ...await loadSceneImages({}, ground.cave !== undefined), ...own };
  const files = await readOverlays(options), geo = georeferenceOf(ground.grid);
  const placed = await placeOverlays(files, { ...ground, geo, slopeClasses: scene.slopeClasses });
  const layers = files.all.length > 0 ? withPlacesFound(options, files) : options;
  checkOptions(layers, LANDSCAPE_CHECKS);
  const palette = await paletteOf(scene.palette), { date } = options;
  const source = { ...ground, images, overlays: placed.overlays, options: scene };
  const layered = await withLayers(source, geo, { ...layers, drape });
  const world = buildWorld(layered.source);
  const renderer = new Renderer({ threads });
  renderer.load(forStills(world));

  const known = [...world.notes, ...openingNotes(world, scene)];
  let closed = false, turn: Promise<unknown> = Promise.resolve();
  async function render(named: ViewOptions = {}): Promise<Picture> {
    const wanted = files.all.length > 0 ? withPlacesFound(named, files) : named;
    checkOptions(wanted, VIEW_CHECKS);
    const { size, samples } = valuesOf(START, wanted);
    const { width = size[0], height = size[1], frame = 0 } = wanted;
    const most = mostSamples(width, height);
    if (samples > most) {
      throw new RangeError(
        `At ${width} × ${height}, samples must be at most ${most}, not ${samples}.`,
      );
    }
    const lettering = valuesOf(FIGURE, wanted);
    const given = Object.entries(wanted).filter(([, value]) => value !== undefined);
    const opening = exploreOptionsOf(
      { ...scene, palette, date, ...Object.fromEntries(structuredClone(given)) },
      geo,
      placed,
    );
    const picture = Promise.all([opening, turn]).then(async ([start]): Promise<Picture> => {
      if (closed) throw new Error("This landscape is closed.");
      const arrival = await arrive(world, start);
      const look = lookOf(arrival.options, world.defaults.water), size = { width, height, samples };
      const pitch = start.look?.pitch;
      const figure = await Figure.open(lettering, { world, geo, size, look, pitch });
      const framed = { ...arrival.options, margins: figure.margins };
      const view = openFilm(arrival.world, framed, width / height).view(frame);
      const drawn = await figure.draw(renderer, view, { buffers: true });
      const depth = new Float32Array(drawn.depth!), stencil = new Uint8Array(drawn.stencil!);
      const ofStart = [...arrival.world.notes, ...openingNotes(arrival.world, arrival.options)]
        .filter((note: string): boolean => !known.includes(note));
      const notes = [...rivalNotes(wanted, START), ...ofStart, ...figure.notes];
      return { ...copyOf(drawn), depth, stencil, camera: view.camera, notes };
    });
    turn = Promise.allSettled([turn, picture]).then((): void => {});
    return await picture;
  }
  function close(): void {
    closed = true;
    renderer.close();
  }
  return {
    notes: [
      ...placed.notes,
      ...layered.notes,
      ...known,
      ...creditOf(world),
    ],
    render,
    close,
    [Symbol.dispose]: close,
  };
}

/**
 * Draws one picture of a map, with the pixels that `ridgewalk render` gives. With no options it
 * shows the whole map in orbit. It uses every core, and leaves no thread behind.
 *
 * ```ts
 * import { renderView } from "@ridgewalk/ridgewalk";
 * import { assertStencil } from "@ridgewalk/ridgewalk/testing";
 *
 * const island = { width: 3, height: 3, values: [0, 0, 0, 0, 40, 0, 0, 0, 0] };
 * const picture = await renderView(island, {
 *   cellSize: [100, 100],
 *   water: 10,
 *   width: 64,
 *   height: 36,
 *   camera: { col: 1, row: 3, alt: 25, heading: 0, pitch: 0 },
 * });
 * assertStencil(picture, 32, 0, 0); // sky
 * assertStencil(picture, 32, 18, 1); // the island
 * assertStencil(picture, 32, 35, 2); // water
 * ```
 */
export async function renderView(
  map: HeightMap | Heights,
  options: LandscapeOptions & Omit<ViewOptions, "snowTexture"> = {},
): Promise<Picture> {
  const checks = { ...VIEW_CHECKS, ...LANDSCAPE_CHECKS };
  checkOptions(options, withNamesUnchecked(checks));
  const only = (names: object): object =>
    Object.fromEntries(Object.entries(options).filter(([name]): boolean => name in names));
  const threads = options.threads ?? defaultThreads();
  const landscape = await openLandscape(map, { ...only(LANDSCAPE_CHECKS), threads });
  try {
    return await landscape.render({ ...only(VIEW_CHECKS), snowTexture: undefined });
  } finally {
    landscape.close();
  }
}

function drapeOf(given: LandscapeOptions["drape"]): LayerRequest["drape"] {
  if (given === undefined) return undefined;
  if (typeof given === "string" || given instanceof URL) return pathOrUrlOf(given);
  checkImage(given);
  return { image: copyOf(given), geo: imagePlaces.get(given) };
}

function groundOf(map: HeightMap | Heights): Pick<WorldSource, "grid" | "cave" | "fileSize"> {
  if (typeof map !== "object") throw new TypeError("A map is heights, or what loadMap() gives.");
  if ("grid" in map) {
    return { grid: map.grid, cave: map.cave, fileSize: [map.info.width, map.info.height] };
  }
  return groundOfHeights(map);
}
