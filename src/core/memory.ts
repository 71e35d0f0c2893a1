/** Whether threads can share memory here. A page that isn't cross-origin isolated can't. */
export const CAN_SHARE: boolean = typeof SharedArrayBuffer === "function";

/** Zeroed bytes that workers can see, or plain ones where nothing can be shared. */
function sharedBuffer(bytes: number): ArrayBufferLike {
  return CAN_SHARE ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
}

export function sharedFloats(length: number): Float32Array {
  return new Float32Array(sharedBuffer(length * 4));
}

export function sharedInts(length: number): Int32Array {
  return new Int32Array(sharedBuffer(length * 4));
}

export function sharedBytes(length: number): Uint8Array {
  return new Uint8Array(sharedBuffer(length));
}
