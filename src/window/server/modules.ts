// The page's code: the project's own files, with their types stripped.

import { readFileSync } from "node:fs";
import nodeModule from "node:module";

/** "ts" in a clone, and "js" in an installed package. */
const EXTENSION = import.meta.url.endsWith(".ts") ? "ts" : "js";
const SOURCE_ROOT = new URL("../../", import.meta.url);
const IMPORT = /\b(?:from|import)\s*\(?\s*["'](\.{1,2}\/[\w./-]+)["']/g;

/** Deno has its own stripper from 2.8.2 on. Before, the package that Node uses for it stands in. */
async function findStripper(): Promise<(code: string) => string> {
  if (EXTENSION === "js") return String;
  if (nodeModule.stripTypeScriptTypes) return nodeModule.stripTypeScriptTypes;
  const { transformSync } = await import("npm:amaro@1.3.0");
  return (code) => transformSync(code, { mode: "strip-only" }).code;
}

const stripTypes = await findStripper();

export const PAGE_MODULE: string = `window/page/page.${EXTENSION}`;
const WORKER_MODULE = `window/page/worker.${EXTENSION}`;

/** The page's and its workers' modules and all that they import, by path below src/. */
export function readPageModules(): Map<string, string> {
  const modules = new Map<string, string>();
  const read = (url: URL): void => {
    const path = url.href.slice(SOURCE_ROOT.href.length);
    if (modules.has(path)) return;
    const code = stripTypes(readFileSync(url, "utf8"));
    modules.set(path, code);
    for (const [, specifier] of code.matchAll(IMPORT)) {
      read(new URL(specifier, url));
    }
  };
  for (const entry of [PAGE_MODULE, WORKER_MODULE]) {
    read(new URL(entry, SOURCE_ROOT));
  }
  return modules;
}
