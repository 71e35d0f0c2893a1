/**
 * The `ridgewalk` command. Importing this module runs it.
 * @module
 */

import "./src/platform/process/version.ts";

// The rest loads only after that check.
const { run } = await import("./src/cli/run.ts");
await run(Deno.args);
