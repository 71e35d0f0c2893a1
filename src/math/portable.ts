// `Math`'s transcendental functions differ between engines in their last bits. These use only
// arithmetic that IEEE 754 defines exactly, so every engine draws the same pixels.

const RADIANS_PER_DEGREE = Math.PI / 180;

/** Taylor series of sine (first = 1) or cosine (first = 0), for |x| ≤ π/4. */
function series(x: number, first: number): number {
  let sum = 1;
  for (let n = 16 + first; n > 1; n -= 2) sum = 1 - sum * x * x / (n * (n - 1));
  return first === 1 ? x * sum : sum;
}

function sineTurned(degrees: number, quarters: number): number {
  const nearest = Math.round(degrees / 90);
  const quadrant = (nearest + quarters) % 4 & 3;
  const value = series((degrees - nearest * 90) * RADIANS_PER_DEGREE, 1 - (quadrant & 1));
  return quadrant < 2 ? value : 0 - value;
}

/** Exact at multiples of 90°. */
export function sinDeg(degrees: number): number {
  return sineTurned(degrees, 0);
}

export function cosDeg(degrees: number): number {
  return sineTurned(degrees, 1);
}

export function tanDeg(degrees: number): number {
  return sinDeg(degrees) / cosDeg(degrees);
}

/** The angle of (x, y) from the x axis, in degrees from −180 to 180. */
export function atan2Deg(y: number, x: number): number {
  if (x === 0 && y === 0) return 0;
  const steep = Math.abs(y) > Math.abs(x);
  let t = Math.abs(steep ? x / y : y / x);
  // Halve the angle twice, so that the series is short.
  for (let i = 0; i < 2; i++) t /= 1 + Math.sqrt(1 + t * t);
  let sum = 0;
  for (let n = 23; n > 0; n -= 2) sum = 1 / n - sum * t * t;
  let angle = 4 * t * sum / RADIANS_PER_DEGREE;
  if (steep) angle = 90 - angle;
  if (x < 0) angle = 180 - angle;
  return y < 0 ? -angle : angle;
}

export function exp(x: number): number {
  if (x < -745) return 0;
  if (x > 710) return Infinity;
  const twos = Math.round(x / Math.LN2);
  const rest = x - twos * Math.LN2;
  let sum = 1;
  for (let n = 13; n > 0; n--) sum = 1 + sum * rest / n;
  for (let n = Math.abs(twos); n > 0; n--) sum *= twos < 0 ? 0.5 : 2;
  return sum;
}

/** The natural logarithm. */
export function log(x: number): number {
  if (!(x > 0 && x < Infinity)) return x === 0 ? -Infinity : x > 0 ? x : NaN;
  let twos = 0;
  for (; x > Math.SQRT2; x *= 0.5) twos++;
  for (; x < Math.SQRT1_2; x *= 2) twos--;
  const t = (x - 1) / (x + 1);
  let sum = 0;
  for (let n = 21; n > 0; n -= 2) sum = 1 / n + sum * t * t;
  return twos * Math.LN2 + 2 * t * sum;
}

/** For a base of 0 or more. */
export function pow(base: number, exponent: number): number {
  return exponent === 0 ? 1 : exp(exponent * log(base));
}
