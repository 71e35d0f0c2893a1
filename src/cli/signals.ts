const NUMBERS: Partial<Record<Deno.Signal, number>> = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGTERM: 15,
};

/** The exit status that shells expect of a process ended by a signal. */
export function statusOf(signal: Deno.Signal): number {
  return 128 + NUMBERS[signal]!;
}

/** From now on, the signals that would end the process call `listener` instead. */
export function onEndSignal(listener: (signal: Deno.Signal) => void): void {
  const signals = Deno.build.os === "windows" ? ["SIGINT"] : Object.keys(NUMBERS);
  for (const signal of signals as Deno.Signal[]) {
    Deno.addSignalListener(signal, (): void => listener(signal));
  }
}
