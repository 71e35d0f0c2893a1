/**
 * A page's threads. Ridgewalk starts them; there is nothing here to import. Each is a drawing
 * thread unless it is told to serve the page, so that a bundler has one module to build for both.
 *
 * @module
 */
import { Renderer } from "../../frame/renderer.ts";
import "../../frame/threads/worker.ts";
import { serveParent } from "../../platform/threads.ts";
import { buildWorld } from "../../scene/world.ts";
import type { PageAnswer, PageRequest } from "./page_renderer.ts";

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
