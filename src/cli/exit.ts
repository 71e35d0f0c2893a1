// Whatever goes wrong ends here, as a short message and an exit status.

import { UsageError } from "../core/errors.ts";
import { reportFailure } from "./messages.ts";
import { ClosedPipe } from "../platform/output.ts";

export function fail(error: unknown): never {
  if (error instanceof ClosedPipe) Deno.exit(0);
  reportFailure(error);
  Deno.exit(error instanceof UsageError ? 2 : 1);
}

function onUncaught(event: Event): void {
  fail(
    event instanceof ErrorEvent
      ? event.error ?? event.message
      : (event as PromiseRejectionEvent).reason,
  );
}

/** Calling it again puts it behind newer listeners, such as the one that restores the terminal. */
export function failOnUncaughtErrors(): void {
  for (const type of ["error", "unhandledrejection"]) {
    removeEventListener(type, onUncaught);
    addEventListener(type, onUncaught);
  }
}
