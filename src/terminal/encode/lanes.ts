// A colour as three 10-bit lanes of one small integer, so that one subtraction compares all three
// channels. The top bit of each lane is a guard, which a lane clears when it has to borrow.
//
//   29 28      20 19 18      10  9 8        0
//    G |   red   | G |  green  | G |  blue   |

/** 1 in every lane. */
export const ONES = 0x100401;
const GUARDS = ONES << 9;

export function pack(red: number, green: number, blue: number): number {
  return red << 20 | green << 10 | blue;
}

export function redOf(colour: number): number {
  return colour >> 20;
}

export function greenOf(colour: number): number {
  return colour >> 10 & 1023;
}

export function blueOf(colour: number): number {
  return colour & 1023;
}

/** Whether every lane of `a` is at least that of `b`. Lanes hold 0 to 511. */
export function atLeast(a: number, b: number): boolean {
  return ((a | GUARDS) - b & GUARDS) === GUARDS;
}

/** Whether two colours differ by at most `maxError` (a number times `ONES`) in every lane. */
export function near(a: number, b: number, maxError: number): boolean {
  return ((a + maxError | GUARDS) - b & (b + maxError | GUARDS) - a & GUARDS) === GUARDS;
}

/** The greater of each lane. */
export function greater(a: number, b: number): number {
  const guards = (a | GUARDS) - b & GUARDS;
  const fromA = guards - (guards >> 9);
  return a & fromA | b & ~fromA;
}

/** The lesser of each lane. */
export function lesser(a: number, b: number): number {
  return a + b - greater(a, b);
}

/** The sum of the three channels' differences. */
export function distance(a: number, b: number): number {
  const gaps = 2 * greater(a, b) - a - b;
  return (gaps + (gaps >> 10) + (gaps >> 20)) & 1023;
}
