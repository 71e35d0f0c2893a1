// The places of a word's set bits, of which it must have some. Bit 0 is the least significant.

export function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & (0 - bits | 0)) | 0;
}

export function highestBit(bits: number): number {
  return 31 - Math.clz32(bits) | 0;
}
