/** By nearest rank: the least value that at least `share` of them are at or below. */
export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}
