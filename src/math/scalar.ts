export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** Eases from 0 at `from` to 1 at `to`; `to` may be the smaller. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

/** `value` brought into [0, period). */
export function wrap(value: number, period: number): number {
  const rest = value - Math.floor(value / period) * period;
  return rest < period && rest > 0 ? rest : 0;
}

/** The length of a vector. `Math.hypot` rounds differently from engine to engine. */
export function length(x: number, y: number, z: number = 0): number {
  return Math.sqrt(x * x + y * y + z * z);
}
