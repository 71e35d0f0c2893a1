/** Mixes three integers into 32 well-spread bits, signed. */
export function hash(a: number, b: number, c: number): number {
  let h = Math.imul(a, 0x3c6ef36b) + Math.imul(b, 0x5be0cd19) + Math.imul(c, 0x510e527f) | 0;
  h = Math.imul(h ^ h >>> 15 ^ 0x6a09e667, 0x1f83d9ab);
  h = Math.imul(h ^ h >>> 13, 0x428a2f99);
  return h ^ h >>> 16;
}

/** A number in [0, 1) that depends only on three integers. */
export function hashUnit(a: number, b: number, c: number): number {
  return (hash(a, b, c) >>> 8) / 0x1000000;
}

/** A repeatable stream of numbers in [0, 1). */
export function seededRandom(seed: number): () => number {
  let count = 0;
  return (): number => hashUnit(seed, count++, 0x2545);
}
