// An engine doesn't count shared memory when it decides whether to collect garbage, so a thread that
// drops a map and allocates little else would hold on to it for good. This file runs in a page too.

/** Enough to make V8 collect at once. It is never written to, so it takes no real memory. */
const PRESSURE_BYTES = 1 << 30;

function applyPressure(): void {
  try {
    // The engine weighs its debts at the allocation after the large one.
    [PRESSURE_BYTES, 1 << 20].map((bytes) => new ArrayBuffer(bytes));
  } catch {
    // An engine collects before it refuses an allocation.
  }
}

function findCollector(): () => void {
  const host = globalThis.process;
  if (!host?.getBuiltinModule) return applyPressure;
  host.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
  return host.getBuiltinModule("node:vm").runInNewContext("globalThis.gc") ?? applyPressure;
}

let collector: (() => void) | undefined;

/** Frees the shared memory that this thread no longer refers to, as far as others don't. */
export function collectGarbage(): void {
  (collector ??= findCollector())();
}
