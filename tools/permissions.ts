import manifest from "../deno.json" with { type: "json" };

/** The start task's permissions as flags, since an installed command can't use `-P`. */
export const PERMISSION_FLAGS: string[] = Object.entries(manifest.permissions.default).map(
  ([name, scope]: [string, boolean | string[]]): string =>
    Array.isArray(scope) ? `--allow-${name}=${scope.join(",")}` : `--allow-${name}`,
);
