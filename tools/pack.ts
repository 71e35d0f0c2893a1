// Builds the npm tarball: deno task pack [FILE]. `deno pack` does most of it, but writes no command.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createTarGzip, parseTarGzip, type TarFileInput } from "npm:nanotar@0.3.0";
import manifest from "../deno.json" with { type: "json" };
import { PERMISSION_FLAGS } from "./permissions.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

// Both a shell script and a module: the flags are too long for a #! line. npm links to it from
// elsewhere, and Deno doesn't follow that link, so it finds main.js from its own real path.
const COMMAND = `#!/bin/sh
":" //; command -v deno >/dev/null || { echo "ridgewalk: needs Deno; npm install deno brings it" >&2; exit 1; }
":" //; exec deno run --quiet --no-config --node-modules-dir=manual ${
  PERMISSION_FLAGS.join(" ")
} "$0" "$@"
import { pathToFileURL } from "node:url";
await import(new URL("main.js", pathToFileURL(Deno.realPathSync(import.meta.filename))).href);
`;

async function denoPack(): Promise<Uint8Array | null> {
  const folder = await Deno.makeTempDir();
  try {
    const file = join(folder, "plain.tgz");
    // Source maps would hold this machine's paths.
    const args = ["pack", "--no-source-maps", "--allow-dirty", "--output", file];
    const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT })
      .output();
    if (!success) console.error(new TextDecoder().decode(stderr));
    return success ? await Deno.readFile(file) : null;
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

function withCommand(packageJson: string): string {
  const { dependencies, ...rest } = JSON.parse(packageJson);
  // `deno pack` loosens each version to a range; these are the ones that were tested.
  for (const name in dependencies) dependencies[name] = dependencies[name].replace("^", "");
  return JSON.stringify({ ...rest, bin: { ridgewalk: "ridgewalk.js" }, dependencies }, null, 2);
}

const plain = await denoPack() ?? Deno.exit(1);
const files: TarFileInput[] = [
  { name: "package/ridgewalk.js", data: COMMAND, attrs: { mode: "755" } },
];
for (const { name, data, text } of await parseTarGzip(plain)) {
  files.push({ name, data: name === "package/package.json" ? withCommand(text) : data });
}
const target = Deno.args[0] === undefined
  ? join(ROOT, `ridgewalk-${manifest.version}.tgz`)
  : resolve(Deno.env.get("INIT_CWD") ?? ".", Deno.args[0]);
await Deno.writeFile(target, await createTarGzip(files, { attrs: { mtime: 0 } }));
console.log(target);
