// Puts `ridgewalk` on the PATH, running this clone: deno task install [--root FOLDER]
import { fileURLToPath } from "node:url";
import { PERMISSION_FLAGS } from "./permissions.ts";

const inClone = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));
const deno = (...args: string[]): Deno.Command =>
  new Deno.Command(Deno.execPath(), { args, cwd: Deno.env.get("INIT_CWD") });

// --quiet goes into the command, where it hides a notice for each allowed program that is absent.
const { code } = await deno(
  "install",
  "--global",
  "--force",
  "--quiet",
  "--name=ridgewalk",
  `--config=${inClone("deno.json")}`,
  ...PERMISSION_FLAGS,
  ...Deno.args,
  inClone("main.ts"),
).spawn().status;
Deno.exit(code);
