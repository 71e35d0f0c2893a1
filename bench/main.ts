// Runs the benchmarks one after another, each in a process of its own: all, or the one named first.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { findProgram, SHARED_DATA } from "../tests/support/needs.ts";
import { hasOsmesa } from "../tests/support/osmesa.ts";

const needs = (program: string): string | null => findProgram(program) ? null : program;

/** Each benchmark, and what it needs that is missing here. */
const BENCHMARKS: Readonly<Record<string, string | null>> = {
  frames: null,
  release: Deno.build.os === "linux" ? needs("script") ?? needs("git") : "Linux",
  overlays: existsSync(SHARED_DATA) ? null : "../shared/data",
  exports: existsSync(SHARED_DATA) ? null : "../shared/data",
  figures: Deno.build.os !== "linux" ? "Linux" : existsSync(SHARED_DATA) ? null : "../shared/data",
  start: Deno.build.os === "linux" ? needs("script") : "Linux",
  anywhere: Deno.build.os === "linux" ? needs("script") : "Linux",
  llvmpipe: hasOsmesa ? null : "libosmesa6",
  readers: Deno.build.os === "linux" ? needs("gdal_translate") ?? needs("exrmaketiled") : "Linux",
  terminal: null,
  terminal_link: needs("script"),
  trees: null,
  viewshed: null,
  winter_cave: null,
  window: needs("chromium"),
};

const [chosen, ...args] = Deno.args;
if (chosen !== undefined && !Object.hasOwn(BENCHMARKS, chosen)) {
  console.error(
    `There is no benchmark "${chosen}". Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`,
  );
  Deno.exit(2);
}
const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
for (const name of chosen === undefined ? Object.keys(BENCHMARKS) : [chosen]) {
  console.log(`\n== ${name}`);
  if (BENCHMARKS[name] !== null) {
    console.log(`Skipped: it needs ${BENCHMARKS[name]}.`);
    continue;
  }
  const command = [
    "run",
    "-A",
    "--config",
    pathOf("../tests/deno.json"),
    pathOf(`${name}.ts`),
    ...args,
  ];
  const { success } = await new Deno.Command(Deno.execPath(), { args: command }).spawn().status;
  if (!success) Deno.exitCode = 1;
}
