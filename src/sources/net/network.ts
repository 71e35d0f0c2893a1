import type { DiskCache } from "../../platform/cache.ts";
import { TileError } from "../../terrain/pyramid/tiles.ts";
import type { Http, HttpReply } from "./http.ts";

/** Turns a download into what it holds, or throws if it is not that. */
export type Decode<T> = (bytes: Uint8Array) => T | Promise<T>;

export interface Download<T> {
  readonly url: string;
  readonly mostBytes: number;
  /** For how many milliseconds a cached copy is used without asking the server. */
  readonly freshFor: number;
  readonly decode: Decode<T>;
  readonly signal?: AbortSignal;
}

/** The requests of one map, and the cache that they fill. */
export interface Network {
  readonly http: Http;
  readonly cache: DiskCache;
}

export const DAY_MS = 86_400_000;

/** Throws for the page that a portal or a misconfigured server sends with a status of 200. */
export function refuseWebPage(bytes: Uint8Array): void {
  if (/^\s*<(!doctype|html|head|body)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
    throw new TileError("the server sent a web page instead");
  }
}

/**
 * A whole resource, decoded; null if the server has none. Only what decodes is cached. A copy past
 * its time still serves when the server can't be had.
 */
export async function download<T>(
  { http, cache }: Network,
  { url, mostBytes, freshFor, decode, signal }: Download<T>,
): Promise<T | null> {
  const kept = cache.read(url);
  // An empty entry records a 404. Decoders may change their input, so they are given a copy.
  const open = async (bytes: Uint8Array): Promise<T | null> =>
    bytes.length === 0 ? null : await decode(new Uint8Array(bytes));
  if (kept && kept.age < (kept.bytes.length === 0 ? Math.min(freshFor, DAY_MS) : freshFor)) {
    try {
      return await open(kept.bytes);
    } catch {
      cache.delete(url);
    }
  }
  async function accept({ status, bytes: body }: HttpReply): Promise<T | null> {
    if (status !== 404 && body.length === 0) throw new TileError("the server sent an empty file");
    const bytes = status === 404 ? new Uint8Array(0) : body;
    refuseWebPage(bytes);
    const value = await open(bytes);
    cache.write(url, bytes);
    return value;
  }
  try {
    return await http.get({ url, mostBytes, signal, accept });
  } catch (error) {
    const stale = error instanceof TileError && cache.read(url);
    if (!stale) throw error;
    return await open(stale.bytes);
  }
}
