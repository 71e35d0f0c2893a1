// A surface made into a closed solid, as a binary STL.

const HEADER_BYTES = 80, FACE_BYTES = 50, FACES_AT_ONCE = 1 << 15;

/** The vertices on the edges of the rectangle, anticlockwise from above. */
function rimOf(positions: Float32Array, sizeX: number, sizeY: number): number[] {
  const rim: [vertex: number, along: number][] = [];
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at] / sizeX, y = positions[at + 1] / sizeY;
    const along = y === 0 ? x : x === 1 ? 1 + y : y === 1 ? 3 - x : x === 0 ? 4 - y : -1;
    if (along >= 0) rim.push([at / 3, along]);
  }
  return rim.sort((a, b) => a[1] - b[1]).map(([vertex]) => vertex);
}

/** Adds walls from the rim down to 0, and a floor that fans out from its middle to each of them. */
function solidOf(top: Float32Array, faces: Uint32Array): [Float32Array, Uint32Array] {
  let sizeX = 0, sizeY = 0;
  for (let at = 0; at < top.length; at += 3) {
    sizeX = Math.max(sizeX, top[at]);
    sizeY = Math.max(sizeY, top[at + 1]);
  }
  const rim = rimOf(top, sizeX, sizeY), first = top.length / 3, middle = first + rim.length;
  const positions = new Float32Array(3 * middle + 3);
  const indices = new Uint32Array(faces.length + 9 * rim.length);
  positions.set(top);
  positions.set([sizeX / 2, sizeY / 2], 3 * middle);
  indices.set(faces);
  rim.forEach((a: number, n: number): void => {
    const after = (n + 1) % rim.length, b = rim[after], underA = first + n, underB = first + after;
    positions.set(top.subarray(3 * a, 3 * a + 2), 3 * underA);
    indices.set([a, underA, underB, a, underB, b, middle, underB, underA], faces.length + 9 * n);
  });
  return [positions, indices];
}

/** `top` is a surface with no holes that lies above 0, over a rectangle with a corner at (0, 0). */
export function* encodeStl(top: Float32Array, faces: Uint32Array): Generator<Uint8Array> {
  const [p, indices] = solidOf(top, faces), count = indices.length / 3;
  const header = new Uint8Array(HEADER_BYTES + 4);
  header.set(new TextEncoder().encode("Ridgewalk terrain, in millimetres".padEnd(HEADER_BYTES)));
  new DataView(header.buffer).setUint32(HEADER_BYTES, count, true);
  yield header;
  for (let face = 0; face < count;) {
    const bytes = new Uint8Array(Math.min(FACES_AT_ONCE, count - face) * FACE_BYTES);
    const view = new DataView(bytes.buffer);
    for (let at = 0; at < bytes.length; at += FACE_BYTES, face++) {
      const a = 3 * indices[3 * face], b = 3 * indices[3 * face + 1], c = 3 * indices[3 * face + 2];
      const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
      const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
      const x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
      const length = Math.sqrt(x * x + y * y + z * z);
      for (let axis = 0, to = at; axis < 3; axis++, to += 4) {
        view.setFloat32(to, (axis === 0 ? x : axis === 1 ? y : z) / length, true);
        view.setFloat32(to + 12, p[a + axis], true);
        view.setFloat32(to + 24, p[b + axis], true);
        view.setFloat32(to + 36, p[c + axis], true);
      }
    }
    yield bytes;
  }
}
