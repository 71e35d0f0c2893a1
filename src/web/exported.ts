/**
 * The entry point of an exported page. There is nothing here to import.
 *
 * @module
 */
import { locatePlace, openPlaces } from "../geo/place.ts";
import { lookOf } from "../options/look.ts";
import { browser } from "../window/ui/dom.ts";
import { Stage } from "../window/ui/stage.ts";
import { CanvasViewer } from "../window/viewer/viewer.ts";
import { unpackSource } from "../window/serialise.ts";
import { expandHeights, expandImage } from "./compact.ts";
import { converted, type PageContents } from "./contents.ts";
import { fragmentOf, withFragment } from "./fragment.ts";

/** Safari allows an address to be replaced 100 times in 30 seconds. */
const ADDRESS_MS = 350;

const TITLE_STYLE = `
  #title {
    position: fixed; left: 14px; top: 10px; max-width: 70%; margin: 0; overflow-wrap: anywhere;
    font: 15px/1.3 system-ui, sans-serif; white-space: pre-line; text-shadow: 0 1px 4px #0e131a;
  }
  #title::first-line { font-size: clamp(16px, 2.4cqw, 26px); font-weight: 600; }
  @media (pointer: coarse) { #title { top: 48px; } }
`;

async function explore(
  stage: Stage,
  packed: ReadableStream<Uint8Array>,
  startWorker: () => Worker,
): Promise<void> {
  const { geo, explore, title = "", ...contents } = await unpackSource<PageContents>(packed);
  const source = converted(contents.source, expandHeights, expandImage);
  stage.add(`<h1 id="title"></h1>`, TITLE_STYLE);
  stage.element("title").textContent = title;
  const places = geo && await openPlaces(geo);
  const viewer = new CanvasViewer({
    stage,
    host: {
      describePlace: (col, row) => places?.describe(col, row) ?? null,
      locate: locatePlace.bind(null, geo),
    },
    keys: explore.keys,
    startWorker,
  });
  const world = await viewer.renderer.build(source);
  const { location, history } = browser;

  /** The view that the address stands for. A first view isn't written, and so fits any screen. */
  let addressed: string | null = null;
  const current = (): string =>
    fragmentOf(viewer.session!.snapshot(), lookOf(explore, world.defaults.water));
  async function follow(): Promise<void> {
    addressed = null;
    await viewer.show(world, withFragment(explore, location.hash));
    addressed = current();
  }
  let following = follow();
  await following;
  stage.listen(
    browser,
    "hashchange",
    () => following = following.then(follow).catch(viewer.fail.bind(viewer)),
  );
  setInterval(() => {
    if (addressed === null || viewer.session!.snapshot().playing || addressed === current()) return;
    history.replaceState(null, "", `#${addressed = current()}`);
  }, ADDRESS_MS);
}

/** Called by the page's loader, with the page's contents and a way to run its code in a worker. */
export function start(packed: ReadableStream<Uint8Array>, startWorker: () => Worker): void {
  const stage = new Stage(browser.document.getElementById("picture"), false);
  const fail = (error: Error): void => stage.cover(`This map can't be shown. ${error.message}`);
  explore(stage, packed, startWorker).catch(fail);
}
