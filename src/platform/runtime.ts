// Which runtime this is. The command needs Deno; the library runs on Node as well.

export const IS_DENO: boolean = "Deno" in globalThis;

/** Whether a test was run as `deno test -- FLAG`. Other runners pass no arguments on. */
export function hasTestFlag(flag: string): boolean {
  return IS_DENO && Deno.args.includes(flag);
}
