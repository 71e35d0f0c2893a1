// The rules of docs/architecture.md: imports point one way, and pixels are the same in every engine.
import assert from "node:assert/strict";
import { posix } from "node:path";
import { SOURCE } from "./support/source.ts";

/** Every folder, from the bottom up. A file that is named stands apart from its folder. */
const LAYERS = `
  core math options platform platform/programs platform/process geo
  formats/bytes formats/sidecars formats/archive formats/image formats/tiff formats/dem
  formats/values formats/mesh formats/write formats formats/vector
  raster raster/sampling raster/visibility raster/gl
  terrain/pyramid terrain terrain/measure terrain/lod terrain/chunks terrain/sight terrain/query
  sources sources/net sources/tile_set sources/mosaic sources/inputs.ts sources/open.ts
  sources/drape sources/thread
  scene scene/light scene/bake scene/chunks scene/pass scene/trees
  scene/outdoor/ground scene/outdoor scene/cave scene/overlays scene/still scene/figure
  frame frame/threads frame/streaming frame/baker.ts frame/renderer.ts
  input audio
  explore/paths/path.ts explore/options.ts explore/camera explore/paths explore/hud explore
  explore/tools explore/session.ts
  terminal/encode terminal/device terminal
  window window/ui window/viewer window/page window/server
  library/layers library testing web
  cli cli/files cli/window cli/explore cli/render cli/info cli/profile cli/export
  cli/run.ts
`.trim().split(/\s+/);

/** The folders whose results must not depend on the engine. The page runs them too. */
const EXACT = /^(core|math|options|raster|terrain|scene|frame|input|explore)\//;
/** The files that may use Deno's own API: the platform, the server and the command. */
const ON_DENO = /^(platform|window\/server\/server|cli)\b/;

const layerOf = (path: string) => LAYERS.includes(path) ? path : posix.dirname(path);

/** Type imports count too, and so do those that are loaded on demand. */
function importsOf(path: string) {
  const found = SOURCE.get(path)!.matchAll(/(?:from |import ?\(?)"(\.[^"]+\.ts)"/g);
  return Array.from(found, ([, relative]) => posix.join(posix.dirname(path), relative));
}

Deno.test("every folder has its place in the order", () => {
  assert.deepEqual(new Set([...SOURCE.keys()].map(layerOf)), new Set(LAYERS));
});

Deno.test("no import points up", () => {
  const rank = (path: string) => LAYERS.indexOf(layerOf(path));
  const upward = [...SOURCE.keys()].flatMap((path) =>
    importsOf(path).filter((other) => rank(other) > rank(path)).map((other) => `${path} → ${other}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("there is no circle of imports", () => {
  const clear = new Set<string>();
  const visit = (path: string, trail: string[]) => {
    assert.ok(!trail.includes(path), [...trail.slice(trail.indexOf(path)), path].join(" → "));
    if (clear.has(path)) return;
    for (const other of importsOf(path)) visit(other, [...trail, path]);
    clear.add(path);
  };
  for (const path of SOURCE.keys()) visit(path, []);
});

Deno.test("no two exported types share a name", () => {
  const declared = [...SOURCE].flatMap(([path, code]) =>
    Array.from(
      code.matchAll(/^export (?:abstract )?(?:interface|type|class) (\w+)/gm),
      ([, name]) => ({ name, path }),
    )
  );
  assert.ok(declared.length > 0);
  const shared = declared.filter((one) =>
    declared.some(({ name, path }) => name === one.name && path !== one.path)
  );
  assert.deepEqual(shared, []);
});

Deno.test("what draws gives the same results in every engine, and can run in a page", () => {
  const inexact = /Math\.(a?(sin|cos|tan)h?|atan2|exp|expm1|log\w*|pow|hypot|cbrt|random)\b|\*\*/;
  for (const [path, code] of SOURCE) {
    if (!EXACT.test(path)) continue;
    assert.ok(!inexact.test(code), `${path} uses a function that differs between engines`);
    assert.ok(!/"(npm|node|jsr):/.test(code), `${path} imports what a page lacks`);
  }
});

Deno.test("Deno's own API is used only by the platform and the command", () => {
  const users = [...SOURCE].filter(([path, code]) =>
    !ON_DENO.test(path) && /\bDeno\.\w/.test(code)
  );
  assert.deepEqual(users.map(([path]) => path), []);
});
