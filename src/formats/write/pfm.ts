/** A greyscale, little-endian PFM, which stores the bottom row first. */
export function encodePfm(width: number, height: number, topDown: Float32Array): Uint8Array {
  const header = new TextEncoder().encode(`Pf\n${width} ${height}\n-1.0\n`);
  const rowBytes = width * 4;
  const rows = new Uint8Array(topDown.buffer, topDown.byteOffset, rowBytes * height);
  const file = new Uint8Array(header.length + rows.length);
  file.set(header);
  for (let y = 0; y < height; y++) {
    const row = rows.subarray(y * rowBytes, (y + 1) * rowBytes);
    file.set(row, header.length + (height - 1 - y) * rowBytes);
  }
  return file;
}
