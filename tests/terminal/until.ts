export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Polls until `check` gives something true, and returns that. `describe` says what was awaited. */
export async function until<T>(check: () => T, describe: () => unknown, pollMs = 40) {
  const deadline = performance.now() + 90_000;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`Timed out: ${await describe()}`);
    await sleep(pollMs);
  }
}

export function quoted(word: string) {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
