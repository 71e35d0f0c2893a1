// The only code that reaches the network.
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "npm:p-queue@10.0.0";
import pRetry from "npm:p-retry@9.0.0";
import { oneLine, printable } from "../../core/text.ts";
import { VERSION } from "../../core/version.ts";
import { isGranted } from "../../platform/permissions.ts";
import { TileError } from "../../terrain/pyramid/tiles.ts";
import { hostOf } from "../names.ts";

export interface HttpReply {
  /** 200, 206, or 404 for anything that says "there is nothing here". */
  readonly status: number;
  readonly headers: Headers;
  readonly bytes: Uint8Array;
}

export interface HttpRequest<T> {
  readonly url: string;
  /** The offset and length of the part wanted. */
  readonly range?: readonly [number, number];
  readonly mostBytes: number;
  readonly signal?: AbortSignal;
  /** Makes sense of the reply. If it throws, the reply is taken as garbled and asked for again. */
  accept(reply: HttpReply): T | Promise<T>;
}

/** How long to wait, in milliseconds. */
export interface Patience {
  /** Before the first retry; each later one waits twice as long. */
  readonly backOff: number;
  /** For the next byte of a reply. */
  readonly stall: number;
}

const USER_AGENT = `Ridgewalk/${VERSION} (terrain viewer)`;
const AT_ONCE = 6, RETRIES = 4, MOST_STALLS = 2, MOST_REDIRECTS = 5;
const LONGEST_RETRY_AFTER = 60_000;

/** A failure that asking again won't mend. */
export class Refusal extends TileError {}
class Stall extends TileError {}

/** A URL for a message, without the parts that hold keys and passwords. */
export function shownUrl(url: string): string {
  return printable(url.replace(/[?#].*/s, "").replace(/\/\/[^/]*@/, "//"));
}

/** Milliseconds from now, whether the header gives seconds or a date; 0 without one. */
function retryAfter(headers: Headers): number {
  const text = headers.get("retry-after") ?? "";
  return (/^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now()) || 0;
}

/** Follows redirects only on the host that the user named, and never down from https. */
async function fetchOnHost(url: string, init: RequestInit): Promise<Response> {
  for (let at = new URL(url), hops = 0; hops <= MOST_REDIRECTS; hops++) {
    const response = await fetch(at, { ...init, redirect: "manual" });
    const location = response.status >= 300 && response.status < 400 &&
      response.headers.get("location");
    if (!location) return response;
    await response.body?.cancel();
    const next = new URL(location, at);
    if (next.host !== at.host || ![at.protocol, "https:"].includes(next.protocol)) {
      throw new Refusal(
        `it redirects to ${shownUrl(next.href)}, on another host. Name that URL to use it`,
      );
    }
    at = next;
  }
  throw new Refusal("it redirects in a circle");
}

/** Deno puts the cause of a failed connection last, after the URL and each layer's own words. */
function causeOf(error: Error): string {
  const { message } = error.cause instanceof Error ? error.cause : error;
  return `the connection failed (${oneLine(message.split(/: /).at(-1)!)})`;
}

/** Makes requests politely: six at once, with back-off, and as late as Retry-After asks. */
export class Http {
  readonly #queue: PQueue = new PQueue({ concurrency: AT_ONCE });
  readonly #offline: boolean;
  readonly #patience: Patience;
  #pausedUntil: number = 0;

  constructor(offline: boolean, patience: Patience = { backOff: 250, stall: 8000 }) {
    this.#offline = offline;
    this.#patience = patience;
  }

  /** Rejects with a `TileError` that names the URL and the cause, or with the signal's reason. */
  async get<T>(request: HttpRequest<T>): Promise<T> {
    const { url, signal } = request;
    let stalls = 0;
    try {
      this.#checkAllowed(url);
      const once = async (): Promise<T> =>
        await request.accept(await this.#queue.add(() => this.#send(request), { signal }));
      return await pRetry(once, {
        retries: RETRIES,
        minTimeout: this.#patience.backOff,
        signal,
        shouldRetry: ({ error }): boolean =>
          !(error instanceof Refusal) && !(error instanceof Stall && ++stalls >= MOST_STALLS),
      });
    } catch (error) {
      signal?.throwIfAborted();
      throw new TileError(`${shownUrl(url)}: ${(error as Error).message.replace(/\.$/, "")}.`);
    }
  }

  #checkAllowed(url: string): void {
    if (this.#offline) throw new Refusal("it is not in the cache, and --offline forbids fetching");
    const host = hostOf(url);
    if (!isGranted({ name: "net", host })) {
      throw new Refusal(`Deno may not reach this host. Allow it with --allow-net=${host}`);
    }
  }

  async #send({ url, range, mostBytes, signal }: HttpRequest<unknown>): Promise<HttpReply> {
    while (Date.now() < this.#pausedUntil) {
      await sleep(this.#pausedUntil - Date.now(), null, { signal });
    }
    const stop = new AbortController(), { stall } = this.#patience;
    const abort = (): void => stop.abort();
    signal?.addEventListener("abort", abort);
    let timer = setTimeout(abort, stall);
    try {
      const headers = new Headers({ "user-agent": USER_AGENT });
      if (range) headers.set("range", `bytes=${range[0]}-${range[0] + range[1] - 1}`);
      const response = await fetchOnHost(url, { headers, signal: stop.signal });
      const status = this.#statusOf(response), parts: Uint8Array[] = [];
      const checkSize = (size: number): void => {
        if (size <= mostBytes) return;
        throw new Refusal(
          range && status === 200
            ? "the server ignores ranges, and the file is too large to fetch whole. " +
              "Download it, and open the copy"
            : `it is larger than the limit of ${Math.round(mostBytes / 1e6)} MB`,
        );
      };
      checkSize(Number(response.headers.get("content-length")));
      let size = 0;
      for await (const part of response.body ?? []) {
        clearTimeout(timer);
        timer = setTimeout(abort, stall);
        checkSize(size += part.length);
        parts.push(part);
      }
      return { status, headers: response.headers, bytes: Buffer.concat(parts) };
    } catch (error) {
      if (error instanceof TileError) throw error;
      if (stop.signal.aborted) throw new Stall(`the server sent nothing for ${stall / 1000} s`);
      throw new TileError(causeOf(error as Error));
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      abort();
    }
  }

  #statusOf({ status, statusText, headers }: Response): number {
    if (status === 200 || status === 206) return status;
    if (status === 204 || status === 404 || status === 410) return 404;
    const answer = `the server answered ${oneLine(`${status} ${statusText}`)}`;
    if (status !== 408 && status !== 429 && status < 500) throw new Refusal(answer);
    const wait = retryAfter(headers);
    if (wait > LONGEST_RETRY_AFTER) {
      throw new Refusal(`${answer}, and asks for a wait of ${Math.ceil(wait / 1000)} s`);
    }
    this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + wait);
    throw new TileError(answer);
  }
}
