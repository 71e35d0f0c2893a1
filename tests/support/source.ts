// The project's own source, for tests of its structure.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./needs.ts";

/** Each file's code without its comments, by its path below src/. */
export const SOURCE = new Map(
  readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => [
      name.replaceAll("\\", "/"),
      readFileSync(join(ROOT, "src", name), "utf8").replace(/(?<!\S)(\/\*[^]*?\*\/|\/\/ .*)/g, ""),
    ]),
);
