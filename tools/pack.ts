// Builds the npm tarball: deno task pack [FILE]. `deno pack` does most of it, but writes no command.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createTarGzip, parseTarGzip, type TarFileInput } from "npm:nanotar@0.3.0";
import manifest from "../deno.json" with { type: "json" };
import { PERMISSION_FLAGS } from "./permissions.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

const COMMAND = Deno.readTextFileSync(join(ROOT, "tools/command.js"))
  .replace("const PERMISSIONS = [];", `const PERMISSIONS = ${JSON.stringify(PERMISSION_FLAGS)};`);

async function denoPack(): Promise<Uint8Array | null> {
  const folder = await Deno.makeTempDir();
  try {
    const file = join(folder, "plain.tgz");
    // Source maps would hold this machine's paths.
    const args = ["pack", "--no-source-maps", "--allow-dirty", "--output", file];
    const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT })
      .output();
    // One exported type that needs inferring costs the package all of its types, with a mere warning.
    const said = new TextDecoder().decode(stderr);
    const whole = success && !/Could not generate types for .*\/mod\.ts/.test(said);
    if (!whole) console.error(said);
    return whole ? await Deno.readFile(file) : null;
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

function withCommand(packageJson: string): string {
  const { dependencies, ...rest } = JSON.parse(packageJson);
  // `deno pack` loosens each version to a range; these are the ones that were tested.
  for (const name in dependencies) dependencies[name] = dependencies[name].replace("^", "");
  const added = {
    bin: { ridgewalk: "ridgewalk.js" },
    engines: { node: ">=20.16" },
    // A bundler may leave out any other file of which nothing is used.
    sideEffects: ["./main.js", "**/*worker.js", "**/page.js", "**/version.js"],
  };
  return JSON.stringify({ ...rest, ...added, dependencies }, null, 2);
}

const CHANGES: Readonly<Record<string, (text: string) => string>> = {
  "package/package.json": withCommand,
  // `deno pack` renames what is imported, but not what a worker is started from.
  "package/src/window/viewer/page_renderer.js": (text) =>
    text.replace("./worker.ts", "./worker.js"),
  // A landscape is Disposable, which TypeScript's usual libraries don't yet declare.
  "package/mod.d.ts": (text) => `/// <reference lib="esnext.disposable" />\n${text}`,
};

const plain = await denoPack() ?? Deno.exit(1);
const files: TarFileInput[] = [
  { name: "package/ridgewalk.js", data: COMMAND, attrs: { mode: "755" } },
];
for (const { name, data, text } of await parseTarGzip(plain)) {
  files.push({ name, data: CHANGES[name]?.(text) ?? data });
}
const target = Deno.args[0] === undefined
  ? join(ROOT, `ridgewalk-${manifest.version}.tgz`)
  : resolve(Deno.env.get("INIT_CWD") ?? ".", Deno.args[0]);
await Deno.writeFile(target, await createTarGzip(files, { attrs: { mtime: 0 } }));
console.log(target);
