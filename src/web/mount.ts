import { type ExploreOptions, fromAbove, modeOf } from "../explore/options.ts";
import { checkOptions, type Checks, checksOf } from "../library/checks.ts";
import { groundOfHeights, type Heights } from "../library/heights.ts";
import { type ColourTable, READ_PALETTE } from "../options/colour_table.ts";
import { LOOK, LOOK_KEYS, lookOf, type LookOptions } from "../options/look.ts";
import { valuesOf } from "../options/option.ts";
import { parsePlace } from "../options/places.ts";
import { SESSION } from "../options/session.ts";
import { type Camera, CAMERA_TUPLE, START, tupleOf, type ViewOptions } from "../options/start.ts";
import * as is from "../options/values.ts";
import { type SceneOptions, WORLD } from "../options/world.ts";
import type { Canvas } from "../window/ui/dom.ts";
import { Stage } from "../window/ui/stage.ts";
import { CanvasViewer } from "../window/viewer/viewer.ts";
import { fetchSceneImages } from "./assets.ts";

/** A map, and how to show it. Whatever is left out follows from the map. */
export interface MountOptions
  extends
    Omit<SceneOptions, "heights">,
    Pick<ViewOptions, "view" | "ortho" | "look" | "tour" | "still" | "eyeHeight" | "size"> {
  /** Heights in metres, with their size; or only the values, row after row from the north-west. */
  readonly heights: Heights | ArrayLike<number>;
  /** How many of bare values make a row. Default: as many as there are rows. */
  readonly width?: number;
  /** How many rows they make. */
  readonly height?: number;
  /** "natural" (the default), "elevation", "gray", "slope", or a table of colours. */
  readonly palette?: string | ColourTable;
  /** Where the eye starts. */
  readonly camera?: Camera;
  /** The place to centre on or stand at, such as "cell:40,12". */
  readonly goto?: string;
  /** The place to face, likewise. */
  readonly lookAt?: string;
  /** The top walking speed, in ground units a second. */
  readonly speed?: number;
  /** The keys that move. Default "arrows". */
  readonly keys?: "arrows" | "wasd";
  /** Multiplies the turn that the mouse makes. Default 1. */
  readonly mouseSensitivity?: number;
  /** Starts with the minimap shown. */
  readonly minimap?: boolean;
  /** Plays music. Default false, in winter too. */
  readonly music?: boolean;
  /** Workers to draw on, if the page is cross-origin isolated. Otherwise there is one. */
  readonly threads?: number;
}

/** A landscape in a canvas. */
export interface MountedLandscape {
  /** What was guessed in showing the map. */
  readonly notes: readonly string[];
  /** Where the eye is now. */
  readonly camera: Camera;
  /** Changes how it looks. An option that is `undefined` goes back to its default. */
  set(options: LookOptions): void;
  /** Ends its workers and removes its controls. The canvas keeps the last picture. */
  close(): void;
}

const CELL: is.Check = {
  expected: '"cell:COL,ROW", since heights have no coordinates',
  accepts: (value: unknown): boolean =>
    typeof value === "string" && parsePlace(value, "geo")?.system === "cell",
};

const LOOK_CHECKS: Checks = { ...checksOf(LOOK), palette: READ_PALETTE };
const { view, ortho, look, tour, still, eyeHeight, size } = START;
const OPENING = { view, ortho, tour, still, eyeHeight, size, ...LOOK, ...SESSION };

const CHECKS: Checks = {
  ...checksOf({ ...WORLD, ...OPENING, look }),
  ...LOOK_CHECKS,
  heights: null,
  width: is.POSITIVE,
  height: is.POSITIVE,
  camera: {
    expected: "{ col, row, alt, heading, pitch }, with pitch within ±90",
    accepts: (value: unknown): boolean => CAMERA_TUPLE.accepts(tupleOf(Object(value))),
  },
  goto: CELL,
  lookAt: CELL,
  threads: is.whole(1, 64),
};

function locateCell(text: string): Promise<readonly [number, number]> {
  const place = parsePlace(text, "cell");
  return place?.system === "cell"
    ? Promise.resolve(place.at)
    : Promise.reject(new Error("This map doesn't say where on Earth it lies. Give COL,ROW."));
}

function heightsOf({ heights, width, height }: MountOptions): Heights {
  if (typeof heights !== "object" || heights === null) {
    throw new TypeError("The option heights must be { width, height, values }, or the values.");
  }
  if (!("length" in heights)) return heights;
  width ??= height ? heights.length / height : Math.sqrt(heights.length);
  if (!Number.isInteger(width)) {
    throw new RangeError(`Give the width of the map that these ${heights.length} heights make.`);
  }
  return { width, height: height ?? heights.length / width, values: heights };
}

function openingOf(options: MountOptions): ExploreOptions {
  const { camera, goto, lookAt, look, winter, snow = winter } = options;
  const [heading, pitch] = [look].flat();
  const opening = {
    ...valuesOf(OPENING, options),
    view: modeOf(options),
    snow,
    camera: camera && tupleOf(camera),
    keepsGuess: camera !== undefined,
    goto: parsePlace(goto, "cell")?.at,
    lookAt: parsePlace(lookAt, "cell")?.at,
    look: heading === undefined ? undefined : { heading, pitch },
  };
  return options.view === "top" ? fromAbove(opening) : opening;
}

/**
 * Shows a map in a canvas, to explore with the mouse, keys and touch. It resolves once the first
 * picture is there. The canvas must be in the document, and its size is whatever CSS gives it.
 *
 * ```ts ignore
 * import { mount } from "@ridgewalk/ridgewalk/web";
 *
 * const heights = { width: 3, height: 3, values: [0, 0, 0, 0, 40, 0, 0, 0, 0] };
 * const island = await mount(document.querySelector("canvas"), { heights, cellSize: [100, 100] });
 * island.set({ water: 10, time: 18 });
 * ```
 */
export async function mount(
  canvas: { getContext(kind: "2d"): unknown },
  options: MountOptions,
): Promise<MountedLandscape> {
  checkOptions(options, CHECKS);
  const ground = groundOfHeights(heightsOf(options)), opening = openingOf(options);
  if (!(canvas as Canvas | null)?.isConnected || !canvas.getContext("2d")) {
    throw new TypeError("mount needs a canvas that is in the document, and isn't used for WebGL.");
  }
  const stage = new Stage(canvas as Canvas, true);
  const viewer = new CanvasViewer({
    stage,
    host: { locate: locateCell },
    keys: options.keys,
    threads: options.threads,
  });
  function close(): void {
    viewer.stop();
    stage.close();
  }
  try {
    const scene = valuesOf({ ...WORLD, ...LOOK }, { ...options, heights: undefined });
    const images = await fetchSceneImages();
    const world = await viewer.renderer.build({ ...ground, images, options: scene });
    await viewer.show(world, opening);
    const session = viewer.session!;
    return {
      notes: session.snapshot().notices,
      get camera(): Camera {
        return session.snapshot().camera!;
      },
      set(changes: LookOptions): void {
        checkOptions(changes, LOOK_CHECKS);
        const wanted = lookOf(changes, world.defaults.water);
        for (const key of LOOK_KEYS) if (key in changes) session.set(key, wanted[key]);
      },
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}
