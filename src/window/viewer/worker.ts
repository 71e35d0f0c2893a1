/**
 * A page's threads. Ridgewalk starts them; there is nothing here to import. Each is a drawing
 * thread unless it is told to serve the page, so that a bundler has one module to build for both.
 *
 * @module
 */
import type { FrameSize } from "../../frame/frame.ts";
import { type DrawOptions, Renderer } from "../../frame/renderer.ts";
import "../../frame/threads/worker.ts";
import { serveParent } from "../../platform/threads.ts";
import type { View } from "../../scene/view.ts";
import { buildWorld, type World } from "../../scene/world.ts";
import type { WorldSource } from "../../terrain/source.ts";

export type PageRequest =
  | { readonly kind: "build"; readonly source: WorldSource }
  | { readonly kind: "load"; readonly world: World }
  | {
    readonly kind: "draw";
    readonly view: View;
    readonly size: FrameSize;
    readonly options?: DrawOptions;
  };

/** A request's outcome; or, unasked, that new lighting has landed. */
export type PageAnswer =
  | { readonly value: unknown }
  | { readonly failure: string }
  | { readonly revision: number };

const REVISION_MS = 50;

function servePage(): void {
  const renderer = new Renderer({ threads: 0 });
  let turn: Promise<void> | undefined, revision = 0;
  const carryOut = (request: PageRequest): unknown =>
    request.kind === "build"
      ? buildWorld(request.source)
      : request.kind === "load"
      ? renderer.load(request.world)
      : renderer.draw(request.view, request.size, request.options);
  serveParent<PageRequest, PageAnswer>((request, reply) => {
    if (turn === undefined) {
      const tell = (): void => reply({ revision: revision = renderer.revision });
      setInterval(() => revision === renderer.revision || tell(), REVISION_MS);
    }
    turn = Promise.resolve(turn).then(() => carryOut(request)).then((value) => reply({ value }))
      .catch((error: Error) => reply({ failure: error.message }));
  });
}

const scope = globalThis as unknown as { onmessage: (event: MessageEvent) => void };
const draw = scope.onmessage;
scope.onmessage = (event): void => event.data === "serve the page" ? servePage() : draw(event);
