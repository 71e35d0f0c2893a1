/**
 * The `ridgewalk` command. Importing this module runs it.
 * @module
 */

import { run } from "./src/cli/run.ts";

await run(Deno.args);
