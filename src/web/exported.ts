/**
 * The entry point of an exported page. There is nothing here to import.
 *
 * @module
 */
import type { ExploreOptions } from "../explore/options.ts";
import { locatePlace, openPlaces } from "../geo/place.ts";
import { lookOf } from "../options/look.ts";
import { browser } from "../window/page/dom.ts";
import { Stage } from "../window/page/stage.ts";
import { Viewer } from "../window/page/viewer.ts";
import { unpackSource } from "../window/serialise.ts";
import { expandHeights, expandImage } from "./compact.ts";
import { converted, type PageContents } from "./contents.ts";
import { fragmentOf, withFragment } from "./fragment.ts";

/** Safari allows an address to be replaced 100 times in 30 seconds. */
const ADDRESS_MS = 350;

async function explore(
  stage: Stage,
  packed: ReadableStream<Uint8Array>,
  startWorker: () => Worker,
): Promise<void> {
  const { geo, explore, ...contents } = await unpackSource<PageContents>(packed);
  const source = converted(contents.source, expandHeights, expandImage);
  const places = geo && await openPlaces(geo);
  const viewer = new Viewer({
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
    const options: ExploreOptions = withFragment(explore, location.hash);
    await viewer.show(world, options);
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
