// A textured surface, as OBJ text or as binary glTF.

export interface TexturedSurface {
  /** Three numbers a vertex, with Y up. */
  readonly positions: Float32Array<ArrayBuffer>;
  readonly normals: Float32Array<ArrayBuffer>;
  /** Two a vertex, from the texture's top left corner. */
  readonly uvs: Float32Array<ArrayBuffer>;
  readonly indices: Uint32Array;
  readonly png: Uint8Array;
}

const CLAMP_TO_EDGE = 33071, LINEAR = 9729, LINEAR_MIPMAP_LINEAR = 9987;
const LINES_AT_ONCE = 1 << 14;

export async function encodeGlb(surface: TexturedSurface): Promise<Uint8Array> {
  const { Document, WebIO } = await import("npm:@gltf-transform/core@4.5.1");
  const document = new Document(), buffer = document.createBuffer();
  document.getRoot().getAsset().generator = "Ridgewalk";
  const accessor = (type: "SCALAR" | "VEC2" | "VEC3", array: Float32Array | Uint32Array) =>
    document.createAccessor().setType(type).setBuffer(buffer)
      .setArray(array as Float32Array<ArrayBuffer>);
  const texture = document.createTexture("ground").setMimeType("image/png").setImage(surface.png);
  const material = document.createMaterial("ground").setBaseColorTexture(texture)
    .setMetallicFactor(0).setRoughnessFactor(1);
  material.getBaseColorTextureInfo()!.setWrapS(CLAMP_TO_EDGE).setWrapT(CLAMP_TO_EDGE)
    .setMagFilter(LINEAR).setMinFilter(LINEAR_MIPMAP_LINEAR);
  const primitive = document.createPrimitive().setMaterial(material)
    .setAttribute("POSITION", accessor("VEC3", surface.positions))
    .setAttribute("NORMAL", accessor("VEC3", surface.normals))
    .setAttribute("TEXCOORD_0", accessor("VEC2", surface.uvs))
    .setIndices(accessor("SCALAR", surface.indices));
  const mesh = document.createMesh("terrain").addPrimitive(primitive);
  const scene = document.createScene().addChild(document.createNode("terrain").setMesh(mesh));
  document.getRoot().setDefaultScene(scene);
  return await new WebIO().writeBinary(document);
}

function* lines(count: number, lineOf: (n: number) => string): Generator<Uint8Array> {
  for (let n = 0; n < count;) {
    let text = "";
    for (const end = Math.min(count, n + LINES_AT_ONCE); n < end; n++) text += lineOf(n);
    yield new TextEncoder().encode(text);
  }
}

/** Writes a number to as many decimals as give the largest of these so many digits. */
function printerOf(
  values: Float32Array,
  digits: number,
  first: number = 0,
  step: number = 1,
): (value: number) => number {
  let largest = 1e-9;
  for (let at = first; at < values.length; at += step) {
    largest = Math.max(largest, Math.abs(values[at]));
  }
  const scale = 10 ** Math.max(0, digits - Math.ceil(Math.log10(largest)));
  return (value: number): number => Math.round(value * scale) / scale;
}

/** `materials` is the name of the MTL file beside it. */
export function* encodeObj(surface: TexturedSurface, materials: string): Generator<Uint8Array> {
  const { positions: p, normals: n, uvs, indices } = surface, count = p.length / 3;
  const far = printerOf(p, 8), high = printerOf(p, 8, 1, 3);
  const unit = printerOf(n, 3), share = printerOf(uvs, 6);
  const corner = (at: number): string => {
    const vertex = `${indices[at] + 1}`;
    return `${vertex}/${vertex}/${vertex}`;
  };
  yield new TextEncoder().encode(`# Ridgewalk\nmtllib ${materials}\no terrain\n`);
  yield* lines(count, (v) => `v ${far(p[3 * v])} ${high(p[3 * v + 1])} ${far(p[3 * v + 2])}\n`);
  yield* lines(count, (v) => `vt ${share(uvs[2 * v])} ${share(1 - uvs[2 * v + 1])}\n`);
  yield* lines(count, (v) => `vn ${unit(n[3 * v])} ${unit(n[3 * v + 1])} ${unit(n[3 * v + 2])}\n`);
  yield new TextEncoder().encode("usemtl ground\ns 1\n");
  yield* lines(
    indices.length / 3,
    (t) => `f ${corner(3 * t)} ${corner(3 * t + 1)} ${corner(3 * t + 2)}\n`,
  );
}

/** `texture` is the name of the picture beside it. */
export function encodeMtl(texture: string): Uint8Array {
  const material = `newmtl ground\nKd 1 1 1\nKs 0 0 0\nillum 1\nmap_Kd ${texture}\n`;
  return new TextEncoder().encode(`# Ridgewalk\n${material}`);
}
