import assert from "node:assert/strict";
import { request } from "node:http";
import { join } from "node:path";
import { packSource, unpackSource } from "../../../src/window/serialise.ts";
import { readPageModules } from "../../../src/window/server/modules.ts";
import { runWindow } from "../../../src/window/server/server.ts";
import { assertRefused, ridgewalk, testInFolder } from "../../cli/support.ts";
import { until } from "../../terminal/until.ts";
import { withProgram } from "../support.ts";

const SOURCE = {
  grid: { width: 3, values: Float32Array.of(1.5, NaN, -2) },
  images: {
    flake: {
      data: Uint8Array.from({ length: 1_500_001 }, (_, at) => at % 251)
        .subarray(3),
    },
  },
  options: { water: "off", sun: [1, 2] },
};

async function withServer(body, title) {
  const run = runWindow({ source: SOURCE, explore: {}, open: false, title, host: {}, warn() {} });
  try {
    await body(new URL(run.url), run);
  } finally {
    run.stop();
    await run.done;
  }
}

/** The status of a request to our own server, with the path and headers sent as they are. */
function statusOf({ port }, path, headers = {}, method = "GET") {
  return new Promise((resolve, reject) => {
    request(
      { host: "127.0.0.1", port, path, headers, method, agent: false },
      (response) => {
        response.resume().on("end", () => resolve(response.statusCode));
      },
    ).on("error", reject).end();
  });
}

Deno.test("the server wants its token, a loopback Host and its own Origin", () =>
  withServer(async (url) => {
    const home = url.pathname;
    assert.match(url.href, /^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/);
    await withServer((other) => assert.notEqual(other.pathname, home));
    for (const host of [url.host, "localhost:9000", "[::1]:9000"]) {
      assert.equal(
        await statusOf(url, home, { host, origin: `http://${host}` }),
        200,
      );
    }
    for (const path of ["/", "/map", "/window/page/page.ts", `/${"0".repeat(32)}/`]) {
      assert.equal(await statusOf(url, path), 403, path);
    }
    for (const path of [home, `${home}map`, `${home}socket`]) {
      for (const host of ["site.example", "localhost.site.example"]) {
        assert.equal(await statusOf(url, path, { host }), 403);
      }
      for (const origin of ["http://site.example", "http://127.0.0.1:1", "null"]) {
        assert.equal(await statusOf(url, path, { origin }), 403);
      }
    }
    assert.equal(await statusOf(url, home, {}, "POST"), 405);
    assert.equal(await statusOf(url, `${home}socket`), 400);
  }));

Deno.test("the server has the page's modules and no other file", () =>
  withServer(async (url) => {
    for (const path of ["window/page/page.ts", "frame/threads/worker.ts", "explore/session.ts"]) {
      assert.equal(await statusOf(url, url.pathname + path), 200, path);
    }
    for (
      const path of [
        "window/server/server.ts",
        "cli/run.ts",
        "../deno.json",
        "..%2fdeno.json",
      ]
    ) {
      assert.ok([403, 404].includes(await statusOf(url, url.pathname + path)), path);
    }
  }));

Deno.test("the page uses nothing that Safari 16.4 lacks", () => {
  const newer = new RegExp(
    [
      /\.(withResolvers|groupBy|fromAsync|toHex|toBase64|fromBase64|isWellFormed|sumPrecise)\(/,
      /\.(union|intersection|difference|isSubsetOf|toArray|getOrInsert\w*)\(/,
      /\.(keys|values|entries)\(\)\s*\.(map|filter|find|some|every|reduce|forEach)\(/,
      /\b(Float16Array|Iterator\.|URL\.(canP|p)arse|AbortSignal\.any|Promise\.try|RegExp\.escape)/,
      /^\s*(await )?using /,
    ].map(({ source }) => source).join("|"),
    "m",
  );
  for (const [path, code] of readPageModules()) {
    assert.equal(newer.exec(code)?.[0], undefined, path);
  }
});

Deno.test("a file's name stays text in the page", () =>
  withServer(async (url) => {
    const page = await (await fetch(url)).text();
    assert.ok(page.includes("<title>&#60;/title&#62;&#38;.png</title>"));
  }, "</title>&.png"));

Deno.test("a map arrives whole, or not at all", async () => {
  await withServer(async (url) => {
    const shares = [];
    const source = await unpackSource(
      (await fetch(`${url}map`)).body,
      (share) => shares.push(share),
    );
    assert.deepEqual([source, shares.at(-1)], [SOURCE, 1]);
  });
  const cut = (await new Response(packSource(SOURCE)).bytes()).slice(0, -1);
  await assert.rejects(unpackSource(new Response(cut).body, () => {}), /cut short/);
});

testInFolder(
  "a busy port is named",
  (folder) =>
    withServer(async ({ port }) => {
      const result = await ridgewalk([
        "hill.pgm",
        "--window",
        "--no-open",
        "--port",
        port,
      ], folder);
      assertRefused(result, 1, new RegExp(`${port} is already in use.*--port`));
    }),
);

function fakeBrowser(folder, name, status) {
  const script = `#!/bin/sh\necho "$@" > ${name}.args\nexit ${status}\n`;
  Deno.writeTextFileSync(join(folder, name), script, { mode: 0o755 });
}

const notLinux = Deno.build.os !== "linux";

testInFolder("with no browser that works, the address is given", (folder) => {
  fakeBrowser(folder, "chromium", 1);
  fakeBrowser(folder, "xdg-open", 3);
  return withProgram(["hill.pgm"], folder, async (program) => {
    await until(() => program.stderr.includes(`No browser opened. Open ${program.url} `));
    const argsOf = (name) => Deno.readTextFileSync(join(folder, `${name}.args`));
    await until(() => [...Deno.readDirSync(folder)].some(({ name }) => name === "xdg-open.args"));
    assert.ok(argsOf("chromium").startsWith(`--app=${program.url} `));
    assert.equal(argsOf("chromium").includes("--no-sandbox"), Deno.uid() === 0);
    assert.equal(argsOf("xdg-open"), `${program.url}\n`);
    assert.ok(program.running);
  }, { PATH: folder });
}, notLinux);
