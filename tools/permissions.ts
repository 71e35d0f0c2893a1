import manifest from "../deno.json" with { type: "json" };
import { ALL_PROGRAMS } from "../src/platform/programs/programs.ts";

const GRANTS = { ...manifest.permissions.default, run: [...ALL_PROGRAMS] };

/** The start task's permissions as flags, since an installed command can't use `-P`. */
export const PERMISSION_FLAGS: string[] = Object.entries(GRANTS).map(
  ([name, scope]: [string, boolean | string[]]): string =>
    Array.isArray(scope) ? `--allow-${name}=${scope.join(",")}` : `--allow-${name}`,
);
