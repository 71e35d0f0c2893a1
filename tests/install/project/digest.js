/** A seeded generator that needs only exact arithmetic. Gives `length` numbers in a range. */
export function numbers(seed) {
  return (length, low, high) =>
    Array.from(
      { length },
      () => low + (high - low) * (seed = seed * 48271 % 0x7fffffff) / 0x7fffffff,
    );
}

/** A hash of a picture's colour, depth and stencil, with how many colours it has. */
export async function digest({ data, depth, stencil }) {
  const bytes = await new Blob([data, depth, stencil].map((buffer) => buffer.slice()))
    .arrayBuffer();
  const hash = new Uint32Array(await crypto.subtle.digest("SHA-256", bytes));
  return { hash: hash.join("-"), colors: new Set(new Int32Array(data.slice().buffer)).size };
}
