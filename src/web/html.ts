// An exported page: one file that holds its code and its map, deflated and in base64.
//
// The code isn't bundled. It is the same modules that the window is served, and the page links them
// by giving each a blob URL, so exporting needs no bundler and takes no time to build.

import { Buffer } from "node:buffer";
import { constants, deflateRawSync } from "node:zlib";
import { readPackageFile } from "../platform/assets.ts";
import { partsOf } from "../window/serialise.ts";
import { pageMarkup } from "../window/server/markup.ts";
import { EXTENSION, readModules, withImports, WORKER_MODULE } from "../window/server/modules.ts";
import type { PageContents } from "./contents.ts";

const PAGE_MODULE = `web/exported.${EXTENSION}`;
const PROJ4 = "proj4@2.23.0";

/** A comment that starts its line. */
const COMMENT = /^ *(\/\/.*|\/\*\*[^]*?\*\/)/gm;

/** Nothing may be fetched, whatever a map's files held. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline' blob:; worker-src blob:; " +
  "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/** A worker links its own copy, because on file:// it can't be a module or use the page's URLs. */
const LOADER = `
const blobUrl = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
function load(modules) {
  const urls = [];
  for (const code of modules) {
    urls.push(blobUrl(code.replace(/"module:(\\d+)"/g, (_, n) => JSON.stringify(urls[n]))));
  }
  return import(urls.at(-1));
}
function unpacked(id) {
  const text = atob(document.getElementById(id).textContent), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
}
try {
  const { modules, worker } = await new Response(unpacked("code")).json();
  const workerUrl = blobUrl(\`const blobUrl = \${blobUrl}, early = [];
    onmessage = (event) => early.push(event);
    (\${load})(\${JSON.stringify(modules.slice(0, worker + 1))})
      .then(() => early.splice(0).forEach((event) => onmessage(event)), reportError);\`);
  (await load(modules)).start(unpacked("map"), () => new Worker(workerUrl));
} catch (error) {
  document.querySelector("canvas").replaceWith("This map can't be shown. " + error);
}`;

/** proj4's build for browsers, as a module, with its licence. */
function proj4Module(): string {
  const read = (file: string): string => new TextDecoder().decode(readPackageFile(PROJ4, file));
  return `/* ${read("LICENSE.md")} */\nconst module = {}, exports = {};\n` +
    `${read("dist/proj4.js")}\nexport default module.exports;`;
}

/** Each module follows those that it imports, and names them by number. */
function codeOf(withProj4: boolean): { modules: string[]; worker: number } {
  const read = readModules([WORKER_MODULE, PAGE_MODULE]), paths = ["proj4", ...read.keys()];
  const modules = Array.from(
    read,
    ([path, code]): string =>
      withImports(
        path,
        code.replace(COMMENT, ""),
        (imported) => `module:${paths.indexOf(imported)}`,
      )
        .replace(/"(npm:)?proj4(@[\d.]+)?"/, '"module:0"')
        // No path can be resolved against a blob's URL. None that is resolved is ever opened.
        .replaceAll("import.meta.url", '"file:///"'),
  );
  const worker = paths.indexOf(WORKER_MODULE);
  return { modules: [withProj4 ? proj4Module() : "", ...modules], worker };
}

/** One deflate stream. Its arrays are residuals, in which a search for repeats does only harm. */
function block(
  id: string,
  text: readonly Uint8Array[],
  arrays: readonly Uint8Array[] = [],
): string {
  const deflated = Buffer.concat([
    deflateRawSync(Buffer.concat(text), { finishFlush: constants.Z_SYNC_FLUSH }),
    deflateRawSync(Buffer.concat(arrays), { memLevel: 9, strategy: constants.Z_RLE }),
  ]);
  return `<script type="text/plain" id="${id}">${deflated.toString("base64")}</script>\n`;
}

export function pageOf(title: string, contents: PageContents): string {
  const code = codeOf(Boolean(contents.geo?.crs.definition));
  const [length, outline, ...arrays] = partsOf(contents);
  return pageMarkup(
    title,
    "<noscript>This map needs JavaScript.</noscript>\n" +
      block("code", [Buffer.from(JSON.stringify(code))]) +
      block("map", [length, outline], arrays) +
      `<script type="module">${LOADER}\n</script>`,
    `<meta name="generator" content="Ridgewalk">
<meta http-equiv="content-security-policy" content="${POLICY}">`,
  );
}
