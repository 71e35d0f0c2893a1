// The loopback server behind `--window`. Below /TOKEN/ it serves the page, the page's modules,
// this run's map and its tiles, and a socket. It takes dropped files, and nothing else.

import type { Notices } from "../../explore/notices.ts";
import type { ExploreOptions } from "../../explore/options.ts";
import type { CameraPath } from "../../explore/paths/path.ts";
import type { Snapshot } from "../../explore/session.ts";
import { InputError } from "../../core/errors.ts";
import type { WorldSource } from "../../terrain/source.ts";
import { openBrowser } from "../../platform/programs/browser.ts";
import { admittedPath, makeToken, SAFE_HEADERS } from "./guard.ts";
import { windowMarkup } from "./markup.ts";
import { PAGE_MODULE, readPageModules } from "./modules.ts";
import { PageLink, type WindowHost } from "./page_link.ts";
import { dropOf, receive } from "./upload.ts";
import type { DropOutcome, Use } from "../drop.ts";
import { packSource } from "../serialise.ts";
import { chunkKeyOf, imageryReply, tileKeyOf, tileReply } from "../tiles.ts";
import type { Shown } from "../protocol.ts";

export interface WindowSetup {
  readonly source: WorldSource;
  readonly explore: ExploreOptions;
  /** Default: as many as suit the browser's machine. */
  readonly threads?: number;
  /** Default: any free one. */
  readonly port?: number;
  /** Whether to start a browser. */
  readonly open: boolean;
  readonly title?: string;
  readonly host: WindowHost;
  /** Opens the files that `receive` puts into a folder. Rejects with what to tell the user. */
  openFiles?(
    receive: (folder: string) => Promise<string[]>,
    use?: Use,
  ): Promise<DropOutcome & { readonly source: WorldSource }>;
  /** Tells the user that no browser opened. */
  warn(text: string): void;
}

export interface WindowRun extends Notices {
  readonly url: string;
  /** Resolves after Esc, closing the window or `stop`. Rejects if the page fails. */
  readonly done: Promise<void>;
  stop(): void;
  /** Answers the page's last question about a place again. */
  refreshPlace(): void;
  /** Shows another map from the same camera. */
  replaceSource(source: WorldSource): void;
  /** Each is the page's latest, or null if no page has run. */
  snapshot(): Snapshot | null;
  recording(): CameraPath | null;
  shown(): Shown | null;
}

/** How long a browser may take to ask for the page before the user is told to open it. */
const BROWSER_PATIENCE_MS = 10_000;

function answer(body: BodyInit | null, type: string, status: number = 200): Response {
  // A module never changes under one token, and each worker asks for it again.
  const caching = type === "text/javascript" ? "private, max-age=86400" : "no-store";
  const contentType = type.startsWith("text/") ? `${type}; charset=utf-8` : type;
  const headers = { ...SAFE_HEADERS, "content-type": contentType, "cache-control": caching };
  return new Response(body, { status, headers });
}

function listen(
  port: number,
  signal: AbortSignal,
  handler: (request: Request) => Response | Promise<Response>,
): Deno.HttpServer<Deno.NetAddr> {
  const onError = (): Response => answer("Bad request.\n", "text/plain", 400);
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, signal, onListen() {}, onError }, handler);
  } catch (error) {
    const cause = error instanceof Deno.errors.AddrInUse
      ? "is already in use"
      : error instanceof Deno.errors.PermissionDenied
      ? "is reserved"
      : null;
    if (cause === null) throw error;
    throw new InputError(`Port ${port} ${cause}. Give another --port, or none for any free one.`);
  }
}

/** Starts a browser, and tells the user the address if none comes for the page. */
function showInBrowser(url: string, link: PageLink, warn: (text: string) => void): void {
  let wanted = true;
  const giveUp = (): void => {
    if (wanted && !link.visited) {
      warn(`No browser opened. Open ${url} in one; Ctrl-C quits.`);
    }
    wanted = false;
  };
  const timer = setTimeout(giveUp, BROWSER_PATIENCE_MS);
  const cancel = (): void => {
    wanted = false;
    clearTimeout(timer);
  };
  link.ended.then(cancel, cancel);
  openBrowser(url, () => wanted && !link.visited).then((opened) => opened || giveUp());
}

export function runWindow({ source, ...setup }: WindowSetup): WindowRun {
  const { explore, threads, open } = setup;
  const token = makeToken();
  const modules = readPageModules();
  const link = new PageLink({ kind: "welcome", explore, threads, ownWindow: open }, setup.host);

  let { title = "Ridgewalk" } = setup, opening: Promise<unknown> = Promise.resolve();

  async function takeDrop(request: Request): Promise<DropOutcome> {
    const drop = dropOf(request);
    const opened = await setup.openFiles!(receive.bind(null, request, drop), drop.use);
    const { source: next, ...outcome } = opened;
    source = next;
    if (outcome.map) {
      title = outcome.map.title;
      link.startAfresh(outcome.map.explore);
    }
    return outcome;
  }

  const respond = (request: Request): Response | Promise<Response> => {
    const path = admittedPath(request, token);
    if (path === null) {
      return answer("Open the address that Ridgewalk printed.\n", "text/plain", 403);
    }
    // A browser always names the origin of a POST, and `admittedPath` has checked any that is named.
    if (path === "open" && request.method === "POST" && request.headers.has("origin")) {
      opening = opening.then(() => takeDrop(request))
        .catch((error: Error) => ({ refusal: error.message }));
      return opening.then((outcome) => answer(JSON.stringify(outcome), "application/json"));
    }
    if (request.method !== "GET") {
      return answer("Only GET is served.\n", "text/plain", 405);
    }
    if (path === "") {
      if (request.headers.get("accept")?.includes("text/html")) {
        link.expectPage();
      }
      const others = [...modules.keys()].filter((module) => module !== PAGE_MODULE);
      return answer(windowMarkup(title, PAGE_MODULE, others), "text/html");
    }
    if (path === "map") {
      return answer(packSource(source), "application/octet-stream");
    }
    const key = source.tiles && tileKeyOf(path, source.tiles.facts);
    const chunk = source.tiles?.imagery && chunkKeyOf(path, source.tiles.facts);
    const reply = key
      ? tileReply(source.tiles!, key, request.signal)
      : chunk && imageryReply(source.tiles!.imagery!, chunk, request.signal);
    if (reply) {
      return reply.then(({ status, body }) => answer(body, "application/octet-stream", status));
    }
    if (path === "socket") {
      // No idle timeout: a page that is building a large world can't answer for a while.
      const { socket, response } = Deno.upgradeWebSocket(request, { idleTimeout: 0 });
      link.accept(socket);
      return response;
    }
    const code = modules.get(path);
    return code ? answer(code, "text/javascript") : answer("Not found.\n", "text/plain", 404);
  };

  const closing = new AbortController();
  const server = listen(setup.port ?? 0, closing.signal, respond);
  const url = `http://127.0.0.1:${server.addr.port}/${token}/`;
  if (open) showInBrowser(url, link, setup.warn);
  return {
    url,
    done: link.ended.finally(() => closing.abort()),
    stop: (): void => link.stop(),
    notice: (text: string): void => link.notice(text),
    withdraw: (text: string): void => link.withdraw(text),
    refreshPlace: (): void => link.answerPlace(),
    replaceSource(next: WorldSource): void {
      source = next;
      link.send({ kind: "changed" });
    },
    snapshot: (): Snapshot | null => link.snapshot,
    recording: (): CameraPath | null => link.recording,
    shown: (): Shown | null => link.shown,
  };
}
