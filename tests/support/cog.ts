// A tiled GeoTIFF of any size that takes no time to write, since blocks that are alike are stored once.
import { Buffer } from "node:buffer";
import { deflateSync } from "node:zlib";

const BLOCK = 512;
export const COG_PLAIN = 100;

function block(spot?: number, value?: number) {
  const values = new Float32Array(BLOCK * BLOCK).fill(COG_PLAIN);
  if (spot !== undefined) values[spot] = value;
  return deflateSync(new Uint8Array(values.buffer), { level: 1 });
}

/**
 * A plain of 1 m cells in UTM zone 32 with one cell raised to `height`. Its overviews are means, as
 * GDAL's are. `padding` bytes follow each level, as if its blocks were all different.
 */
export function spikeCog(side: number, [col, row, height], { overviews = true, padding = 0 } = {}) {
  const parts = [Buffer.from("II*\0\0\0\0\0")];
  let size = 8, link = [parts[0], 4];
  const add = (bytes) => {
    parts.push(bytes, Buffer.alloc(bytes.length % 2));
    return (size += bytes.length + bytes.length % 2) - bytes.length - bytes.length % 2;
  };
  const plain = block(), plainAt = add(plain);
  for (let scale = 1; scale === 1 || (overviews && side / scale > BLOCK / 2); scale *= 2) {
    const width = Math.ceil(side / scale), across = Math.ceil(width / BLOCK);
    const [i, j] = [Math.floor(col / scale), Math.floor(row / scale)];
    const spike = block(
      j % BLOCK * BLOCK + i % BLOCK,
      COG_PLAIN + (height - COG_PLAIN) / scale ** 2,
    );
    const offsets = new Uint32Array(across ** 2).fill(plainAt),
      counts = offsets.map(() => plain.length);
    const index = Math.floor(j / BLOCK) * across + Math.floor(i / BLOCK);
    [offsets[index], counts[index]] = [add(spike), spike.length];
    add(Buffer.alloc(padding));
    const numbers = {
      254: Number(scale > 1),
      256: width,
      257: width,
      258: 32,
      259: 8,
      262: 1,
      322: BLOCK,
      323: BLOCK,
      339: 3,
    };
    const tags = Object.entries({
      ...Object.fromEntries(Object.entries(numbers).map(([tag, n]) => [tag, Uint32Array.of(n)])),
      324: offsets,
      325: counts,
      ...scale === 1 && {
        33550: Float64Array.of(1, 1, 0),
        33922: Float64Array.of(0, 0, 0, 480000, 5200000, 0),
        34735: Uint16Array.of(1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632),
      },
    });
    const directory = Buffer.alloc(6 + 12 * tags.length);
    directory.writeUInt16LE(tags.length);
    tags.forEach(([tag, values], n) => {
      const at = 2 + 12 * n, bytes = Buffer.from(values.buffer);
      directory.writeUInt16LE(Number(tag), at);
      directory.writeUInt16LE({ 2: 3, 4: 4, 8: 12 }[values.BYTES_PER_ELEMENT], at + 2);
      directory.writeUInt32LE(values.length, at + 4);
      directory.writeUInt32LE(bytes.length > 4 ? add(bytes) : values[0], at + 8);
    });
    link[0].writeUInt32LE(add(directory), link[1]);
    link = [directory, directory.length - 4];
  }
  return new Uint8Array(Buffer.concat(parts));
}
