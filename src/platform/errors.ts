import { IS_DENO } from "./runtime.ts";

/** Whether Deno refused something for want of a permission. */
export function isRefusal(error: unknown): boolean {
  return IS_DENO && error instanceof Deno.errors.NotCapable;
}

/** The system's reason for a failed file operation, without its number and the call's name. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  if (isRefusal(error)) {
    return message.includes("all access")
      ? "Deno opens that only with `deno run -A main.ts`; use a file or a pipe"
      : `${message.replace(/, run again.*/s, "")}; start with \`deno task start\``;
  }
  return message.replace(/ \(os error \d+\).*/s, "").split("\n")[0];
}
