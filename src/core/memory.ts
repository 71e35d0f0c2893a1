/** Whether threads can share memory here. A page that isn't cross-origin isolated can't. */
export const CAN_SHARE: boolean = typeof SharedArrayBuffer === "function";

/** Zeroed bytes that workers can see, or plain ones where nothing can be shared. */
export function sharedBuffer(bytes: number): ArrayBufferLike {
  return CAN_SHARE ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
}

/** The block that new arrays are being carved from, and how much of it is taken. */
let carving: { readonly block: ArrayBufferLike; used: number } | null = null;

/** Zeroed room for an array: a buffer, and the offset in it. */
function room(bytes: number): [ArrayBufferLike, number] {
  if (carving === null) return [sharedBuffer(bytes), 0];
  const { block, used } = carving;
  new Uint8Array(block, used, bytes).fill(0);
  carving.used += bytes + 7 & -8;
  return [block, used];
}

/** Runs `build` with all of its shared arrays in one block, which can be used again afterwards. */
export function carveFrom<Result>(block: ArrayBufferLike, build: () => Result): Result {
  carving = { block, used: 0 };
  try {
    return build();
  } finally {
    carving = null;
  }
}

export function sharedFloats(length: number): Float32Array {
  return new Float32Array(...room(length * 4), length);
}

export function sharedInts(length: number): Int32Array {
  return new Int32Array(...room(length * 4), length);
}

export function sharedBytes(length: number): Uint8Array {
  return new Uint8Array(...room(length), length);
}
