// The page's code: the project's own files, with their types stripped.

import { readFileSync } from "node:fs";
import nodeModule from "node:module";
import { posix } from "node:path";

/** "ts" in a clone, and "js" in an installed package. */
export const EXTENSION: string = import.meta.url.endsWith(".ts") ? "ts" : "js";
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
export const WORKER_MODULE: string = `window/viewer/worker.${EXTENSION}`;

/** The code of the module at `path`, with the path of each import replaced. */
export function withImports(path: string, code: string, rename: (path: string) => string): string {
  return code.replace(
    IMPORT,
    (whole: string, specifier: string): string =>
      whole.replace(specifier, rename(posix.join(posix.dirname(path), specifier))),
  );
}

/** Some modules and all that they import, by path below src/. Each follows its imports. */
export function readModules(entries: readonly string[]): Map<string, string> {
  const modules = new Map<string, string>();
  const read = (path: string): string => {
    if (modules.has(path)) return path;
    const code = stripTypes(readFileSync(new URL(path, SOURCE_ROOT), "utf8"));
    withImports(path, code, read);
    modules.set(path, code);
    return path;
  };
  entries.forEach(read);
  return modules;
}

export function readPageModules(): Map<string, string> {
  return readModules([WORKER_MODULE, PAGE_MODULE]);
}
