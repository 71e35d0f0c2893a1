// Tile services on loopback, and the files that they serve, made by arithmetic.
import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import { placeAt, type Planet } from "./planet.ts";

function chunk(type: string, data: Uint8Array) {
  const body = Buffer.concat([Buffer.from(type), data]), ends = Buffer.alloc(8);
  ends.writeUInt32BE(data.length);
  ends.writeUInt32BE(crc32(body), 4);
  return Buffer.concat([ends.subarray(0, 4), body, ends.subarray(4)]);
}

/** A square PNG in Terrarium's colours. */
export function terrariumPng(side: number, heightAt: (i: number, j: number) => number) {
  const rows = Buffer.alloc(side * (3 * side + 1)),
    header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  for (let j = 0, at = 1; j < side; j++, at++) {
    for (let i = 0; i < side; i++) {
      at = rows.writeUIntBE(Math.round((heightAt(i, j) + 32768) * 256), at, 3);
    }
  }
  header.writeUInt32BE(side);
  header.writeUInt32BE(side, 4);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows, { level: 1 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

export function planetTile(planet: Planet, z: number, x: number, y: number, side = 64) {
  const share = (tile: number, pixel: number) => (tile + (pixel + 0.5) / side) / 2 ** z;
  return terrariumPng(side, (i, j) => planet(...placeAt(share(x, i), share(y, j))));
}

/** Answers a request, or leaves it to the next handler. */
export type Handler = (
  path: string,
  request: Request,
) => Response | undefined | Promise<Response | undefined>;

/** Serves /Z/X/Y.png up to `maxZoom`. */
export function planetTiles(planet: Planet, maxZoom: number, side = 64): Handler {
  return (path) => {
    const [z, x, y] = /^\/(\d+)\/(\d+)\/(\d+)\.png$/.exec(path)?.slice(1).map(Number) ?? [];
    return z <= maxZoom ? new Response(planetTile(planet, z, x, y, side)) : undefined;
  };
}

/** Serves one file, with ranges. `bytes` is asked for each time, so the file may change. */
export function rangedFile(name: string, bytes: () => Uint8Array): Handler {
  return (path, request) => {
    if (path !== `/${name}`) return;
    const file = bytes(), etag = `"${crc32(file)}"`;
    const [from, to] =
      /(\d+)-(\d+)/.exec(request.headers.get("range") ?? "")?.slice(1).map(Number) ?? [];
    if (from === undefined) return new Response(file.slice(), { headers: { etag } });
    const part = file.slice(from, to + 1);
    const headers = {
      etag,
      "content-range": `bytes ${from}-${from + part.length - 1}/${file.length}`,
    };
    return new Response(part, { status: 206, headers });
  };
}

export interface TileServer {
  /** With no slash at its end. */
  readonly url: string;
  readonly template: string;
  readonly requests: { path: string; headers: Headers; at: number }[];
  /** The most requests that were under way at once. */
  mostAtOnce: number;
  /** Tried before the handlers; for making the server misbehave. */
  fault?: Handler;
}

/** Runs `use` beside a server whose answer, where no handler has one, is 404. */
export async function withServer<T>(handlers: Handler[], use: (server: TileServer) => Promise<T>) {
  let running = 0;
  const closing = new AbortController();
  const http = Deno.serve(
    { hostname: "127.0.0.1", port: 0, signal: closing.signal, onListen() {} },
    async (request) => {
      const path = new URL(request.url).pathname;
      server.requests.push({ path, headers: new Headers(request.headers), at: Date.now() });
      server.mostAtOnce = Math.max(server.mostAtOnce, ++running);
      try {
        for (const handler of [server.fault, ...handlers]) {
          const response = await handler?.(path, request);
          if (response) return response;
        }
        return new Response("No such tile", { status: 404 });
      } finally {
        running--;
      }
    },
  );
  const url = `http://127.0.0.1:${http.addr.port}`;
  const server: TileServer = {
    url,
    template: `${url}/{z}/{x}/{y}.png`,
    requests: [],
    mostAtOnce: 0,
  };
  try {
    return await use(server);
  } finally {
    closing.abort();
    await http.finished;
  }
}
