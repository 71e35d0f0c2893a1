import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { SharedLoads } from "../../terrain/pyramid/shared_loads.ts";
import { TileError } from "../../terrain/pyramid/tiles.ts";
import { type HttpReply, Refusal } from "./http.ts";
import { type Network, refuseWebPage } from "./network.ts";

/** What the first request learns. */
interface Head {
  readonly size: number;
  /** Changes when the file does. */
  readonly version: string;
  /** The start of the file, or all of it from a server that ignores ranges. */
  readonly bytes: Uint8Array;
}

const HEAD_BYTES = 64 << 10;
/** The most that is taken from a server that ignores ranges. */
const WHOLE_BYTES = 64 << 20;

function versionOf({ headers }: HttpReply): string {
  return headers.get("etag") ?? headers.get("last-modified") ?? "";
}

/** The file's size, once the reply is seen to be the range asked for. */
function checkRange({ headers, bytes }: HttpReply, offset: number, length: number): number {
  const [, first, size] = /^bytes (\d+)-\d+\/(\d+)$/.exec(headers.get("content-range") ?? "") ?? [];
  if (Number(first) !== offset || bytes.length !== Math.min(length, Number(size) - offset)) {
    throw new TileError("the server sent another part of the file than was asked for");
  }
  return Number(size);
}

function acceptHead(reply: HttpReply): Head {
  const { status, bytes } = reply;
  if (status === 404) throw new Refusal("the server has no such file (404)");
  refuseWebPage(bytes);
  const size = status === 206 ? checkRange(reply, 0, HEAD_BYTES) : bytes.length;
  return { size, version: versionOf(reply), bytes };
}

/** Always asks the server, so as to notice a change. The cached head serves if it can't be had. */
async function fetchHead({ http, cache }: Network, url: string): Promise<Head> {
  const key = `head ${url}`;
  try {
    const range = [0, HEAD_BYTES] as const;
    const head = await http.get({ url, range, mostBytes: WHOLE_BYTES, accept: acceptHead });
    cache.write(key, Buffer.concat([Buffer.from(`${head.size} ${head.version}\n`), head.bytes]));
    return head;
  } catch (error) {
    const kept = cache.read(key)?.bytes;
    if (!kept) throw error;
    const end = kept.indexOf(10), line = new TextDecoder().decode(kept.subarray(0, end));
    const version = line.slice(line.indexOf(" ") + 1);
    return { size: parseInt(line), version, bytes: kept.subarray(end + 1) };
  }
}

/** A file on a server, read by ranges that are cached for as long as the file stays the same. */
export class RemoteFile {
  readonly url: string;
  readonly size: number;
  /** The first bytes. */
  readonly head: Uint8Array;
  /** Differs between two files, and between two versions of one. */
  readonly identity: string;
  readonly #version: string;
  readonly #network: Network;
  /** With no budget, it only joins requests for one range. */
  readonly #requests: SharedLoads<Uint8Array> = new SharedLoads(0, (): number => 0);
  /** The cache's keys for what has been read. */
  readonly #used: Set<string>;

  private constructor(network: Network, url: string, { size, version, bytes }: Head) {
    this.url = url;
    this.size = size;
    this.head = bytes;
    this.identity = [url, size, version, createHash("sha256").update(bytes).digest("hex")].join();
    this.#version = version;
    this.#network = network;
    this.#used = new Set([`head ${url}`]);
  }

  static async open(network: Network, url: string): Promise<RemoteFile> {
    return new RemoteFile(network, url, await fetchHead(network, url));
  }

  /** These bytes, or as many as lie before the end. They must not be changed. */
  read(offset: number, wanted: number, signal?: AbortSignal): Promise<Uint8Array> {
    const length = Math.max(0, Math.min(wanted, this.size - offset)), end = offset + length;
    if (length === 0 || end <= this.head.length) {
      return Promise.resolve(this.head.subarray(offset, end));
    }
    const key = `${offset}+${length} ${this.identity}`;
    this.#used.add(key);
    return this.#requests.get(key, (stop) => this.#fetch(key, offset, length, stop), signal);
  }

  /** Takes all that was read out of the cache, because some of it made no sense. */
  distrust(): void {
    for (const key of this.#used) this.#network.cache.delete(key);
    this.#used.clear();
  }

  async #fetch(
    key: string,
    from: number,
    length: number,
    signal: AbortSignal,
  ): Promise<Uint8Array> {
    const { http, cache } = this.#network;
    const accept = (reply: HttpReply): Uint8Array => {
      if (reply.status === 404) throw new Refusal("the file is no longer on the server");
      const whole = reply.status === 200;
      if (whole) refuseWebPage(reply.bytes);
      const size = whole ? reply.bytes.length : checkRange(reply, from, length);
      if (size !== this.size || versionOf(reply) !== this.#version) {
        throw new Refusal("the file changed on the server while it was being read. Start again");
      }
      const bytes = whole ? reply.bytes.subarray(from, from + length) : reply.bytes;
      cache.write(key, bytes);
      return bytes;
    };
    const mostBytes = Math.max(length, WHOLE_BYTES);
    return cache.read(key)?.bytes ??
      await http.get({ url: this.url, range: [from, length], mostBytes, signal, accept });
  }
}
