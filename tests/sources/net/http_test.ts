import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DiskCache } from "../../../src/platform/cache.ts";
import { Http } from "../../../src/sources/net/http.ts";
import { download } from "../../../src/sources/net/network.ts";
import { RemoteFile } from "../../../src/sources/net/remote_file.ts";
import { until } from "../../cli/support.ts";
import { slow } from "../../support/needs.ts";
import { withServer } from "../../support/tile_server.ts";
import { testWithMaps } from "../support.ts";

const WHOLE = "a whole tile", good = () => new Response(WHOLE);
const status = (code, headers) => () => new Response("No.", { status: code, headers });
const streamed = (start) => () => new Response(new ReadableStream({ start }));
const HALF = new TextEncoder().encode("a whol");

function client(cache, stall = 60_000) {
  const network = { http: new Http(false, { backOff: 1, stall }), cache: new DiskCache(cache) };
  const decode = (bytes) => {
    assert.equal(new TextDecoder().decode(bytes), WHOLE, "it is cut short");
    return WHOLE;
  };
  const get = (url, more) =>
    download(network, { url, mostBytes: 1e3, freshFor: 1e9, decode, ...more });
  return { network, get };
}

const PASSING = [
  [status(500), /answered 500/],
  [status(429), /answered 429/],
  [() => new Response(HALF), /cut short/],
  [() => new Response(""), /empty file/],
  [() => new Response("<!DOCTYPE html><p>Log in"), /web page/],
];

testWithMaps(
  "a passing fault is retried, a lasting one is named, and neither is cached",
  ({ cache }) =>
    withServer([good], async (server) => {
      for (const [n, [fault, cause]] of PASSING.entries()) {
        const folder = `${cache}/${n}`,
          { get } = client(folder),
          url = `${server.url}/t?key=secret`;
        server.fault = fault;
        await assert.rejects(get(url), ({ name, message }) =>
          name === "TileError" && cause.test(message) && message.startsWith(`${server.url}/t: `));
        assert.deepEqual([server.requests.splice(0).length, existsSync(folder)], [5, false]);
        server.fault = () =>
          server.requests.length < 3 ? fault() : undefined;
        assert.equal(await get(url), WHOLE);
        assert.match(server.requests.splice(0)[0].headers.get("user-agent"), /^Ridgewalk\/\d/);
      }
    }),
);

testWithMaps(
  "a refusal is not retried, and a redirect stays on its host",
  ({ cache }) =>
    withServer([good], async (server) => {
      const { get } = client(cache);
      const refusals = [
        [status(403), /answered 403/],
        [status(429, { "retry-after": "3600" }), /wait of 3600 s/],
        [status(302, { location: "http://127.0.0.1:9/t" }), /redirects to http:\/\/127.0.0.1:9\/t/],
        [() => new Response(new Uint8Array(2000)), /larger than the limit/],
      ];
      for (const [fault, cause] of refusals) {
        server.fault = fault;
        await assert.rejects(get(`${server.url}/t`), cause);
        assert.equal(server.requests.splice(0).length, 1);
      }
      server.fault = (path) => path === "/t" ? status(301, { location: "/moved" })() : undefined;
      assert.equal(await get(`${server.url}/t`), WHOLE);
      server.fault = status(403);
      assert.equal(await get(`${server.url}/t`, { freshFor: 0 }), WHOLE, "a stale copy serves");
    }),
);

testWithMaps("six requests run at once, and one that is given up never starts", ({ cache }) => {
  const gate = Promise.withResolvers();
  return withServer([() => gate.promise.then(good)], async (server) => {
    const { get } = client(cache), stop = new AbortController();
    const all = Array.from({ length: 15 }, (_, n) => get(`${server.url}/${n}`));
    const dropped = assert.rejects(get(`${server.url}/x`, { signal: stop.signal }), {
      name: "AbortError",
    });
    await until("six requests", () => server.requests.length >= 6);
    stop.abort();
    gate.resolve();
    await Promise.all([...all, dropped]);
    assert.deepEqual([server.mostAtOnce, server.requests.length], [6, 15]);
  });
});

testWithMaps("Retry-After is honoured", ({ cache }) =>
  withServer([good], async (server) => {
    server.fault = () =>
      server.requests.length === 1 ? status(503, { "retry-after": "1" })() : undefined;
    assert.equal(await client(cache).get(`${server.url}/t`), WHOLE);
    assert.ok(server.requests[1].at - server.requests[0].at >= 1000);
  }), slow);

testWithMaps("a stall, a reset and a vast file without ranges are given up", async ({ cache }) => {
  await withServer(
    [streamed((body) => body.enqueue(HALF))],
    ({ url }) => assert.rejects(client(cache, 50).get(`${url}/t`), /sent nothing for 0.05 s/),
  );

  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 }),
    url = `http://127.0.0.1:${listener.addr.port}/t`;
  const serving = (async () => {
    for await (const connection of listener) {
      await connection.read(new Uint8Array(4096));
      await connection.write(
        new TextEncoder().encode("HTTP/1.1 200 OK\r\ncontent-length: 99999999\r\n\r\na wh"),
      );
      connection.close();
    }
  })();
  try {
    const { get, network } = client(cache);
    await assert.rejects(get(url, { mostBytes: 1e9 }), /the connection failed/);
    await assert.rejects(RemoteFile.open(network, url), /ignores ranges/);
  } finally {
    listener.close();
    await serving;
  }
  assert.equal(existsSync(cache), false);
});
