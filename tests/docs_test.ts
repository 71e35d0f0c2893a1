// The manual holds together: its links lead somewhere, and its commands are ones that we take.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArguments } from "../src/cli/arguments.ts";
import { ROOT } from "./support/needs.ts";

const MANUAL = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const PAGES = ["README.md", ...MANUAL];
const read = (page) => readFileSync(join(ROOT, page), "utf8");

const anchorsOf = (page) =>
  Array.from(
    read(page).matchAll(/^#+ (.*)$/gm),
    ([, heading]) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"),
  );

Deno.test("every link within the manual leads to a file and a heading", () => {
  const broken = [];
  for (const page of PAGES) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      const leads = existsSync(join(ROOT, target)) &&
        (!anchor || anchorsOf(target).includes(anchor));
      if (!leads) broken.push(`${page}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
});

Deno.test("the README lists every page", () => {
  assert.deepEqual(MANUAL.filter((page) => !read("README.md").includes(`(${page})`)), []);
});

Deno.test("every command in the manual's shell blocks parses", () => {
  const commands = PAGES.flatMap((page) => [...read(page).matchAll(/```sh\n(.*?)```/gs)])
    .flatMap(([, block]) => block.replaceAll("\\\n", " ").match(/^ridgewalk\b.*/gm) ?? []);
  assert.ok(commands.length > 30);
  for (const command of commands) {
    const words = command.split(/ [#|>] /)[0].match(/"[^"]*"|'[^']*'|\S+/g).slice(1);
    const args = words.map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
    assert.doesNotThrow(() => parseArguments(args), command);
  }
});
