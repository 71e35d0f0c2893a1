// Puts `ridgewalk` on the PATH, running this clone: deno task install [--root FOLDER]
import { fileURLToPath } from "node:url";
import { PERMISSION_FLAGS } from "./permissions.ts";

const inClone = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));

// --quiet goes into the command, where it hides a notice for each allowed program that is absent.
const args = [
  "install",
  "--global",
  "--force",
  "--quiet",
  "--name=ridgewalk",
  `--config=${inClone("deno.json")}`,
  ...PERMISSION_FLAGS,
  ...Deno.args,
  inClone("tools/ridgewalk.ts"),
];
const { code } = await new Deno.Command(Deno.execPath(), { args, cwd: Deno.env.get("INIT_CWD") })
  .spawn().status;
if (code !== 0) Deno.exit(code);

const root = /--root[= ](.*)/.exec(Deno.args.join(" "))?.[1] ??
  Deno.env.get("DENO_INSTALL_ROOT") ?? "~/.deno";
console.log(`Installed ridgewalk in ${root}/bin. That folder and deno must be on the PATH.`);
