/** The same as in deno.json, which a packed tarball lacks. */
export const VERSION = "1.0.0";
