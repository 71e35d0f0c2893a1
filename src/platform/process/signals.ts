import { SYSTEM } from "../system.ts";

/** The signals that ask a process to end, with their numbers. SIGBREAK is Windows's Ctrl-Break. */
const NUMBERS = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15, SIGBREAK: 21 } as const;

export type EndSignal = keyof typeof NUMBERS;
type Signal = EndSignal | "SIGTSTP" | "SIGCONT" | "SIGWINCH";

/** On Windows, only a console's two keys give notice: `kill` ends a process outright. */
function exists(signal: Signal): boolean {
  if (SYSTEM === "windows") return signal === "SIGINT" || signal === "SIGBREAK";
  return signal !== "SIGBREAK";
}

/** Calls `listener` in place of what a signal would do, where there is such a signal. */
export function onSignal(signal: Signal, listener: () => void, until?: AbortSignal): void {
  if (!exists(signal)) return;
  Deno.addSignalListener(signal, listener);
  until?.addEventListener("abort", () => Deno.removeSignalListener(signal, listener));
}

/** The signals that would end the process call `listener` instead. */
export function onEndSignal(listener: (signal: EndSignal) => void, until?: AbortSignal): void {
  for (const signal of Object.keys(NUMBERS) as EndSignal[]) {
    onSignal(signal, (): void => listener(signal), until);
  }
}

/** The exit status that shells expect of a process ended by a signal. */
export function statusOf(signal: EndSignal): number {
  return 128 + NUMBERS[signal];
}
