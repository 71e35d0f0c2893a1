// The page's code: the project's own files, with their types stripped.

import { stripTypeScriptTypes } from "node:module";

/** "ts" in a clone, and "js" in an installed package. */
const EXTENSION = import.meta.url.endsWith(".ts") ? "ts" : "js";
const SOURCE_ROOT = new URL("../../", import.meta.url);
const IMPORT = /\b(?:from|import)\s*\(?\s*["'](\.{1,2}\/[\w./-]+)["']/g;

export const PAGE_MODULE: string = `window/page/page.${EXTENSION}`;
const WORKER_MODULES = [`frame/threads/worker.${EXTENSION}`, `platform/call_worker.${EXTENSION}`];

/** The page's and its workers' modules and all that they import, by path below src/. */
export function readPageModules(): Map<string, string> {
  const modules = new Map<string, string>();
  const read = (url: URL): void => {
    const path = url.href.slice(SOURCE_ROOT.href.length);
    if (modules.has(path)) return;
    const text = Deno.readTextFileSync(url);
    const code = EXTENSION === "ts" ? stripTypeScriptTypes(text) : text;
    modules.set(path, code);
    for (const [, specifier] of code.matchAll(IMPORT)) {
      read(new URL(specifier, url));
    }
  };
  for (const entry of [PAGE_MODULE, ...WORKER_MODULES]) {
    read(new URL(entry, SOURCE_ROOT));
  }
  return modules;
}
