/** A picture's file, and the name to blame if it can't be read. */
export interface PictureFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** The triangles of a model that share a material, as flat arrays. */
export interface ModelPart {
  readonly positions: Float32Array;
  readonly indices: Uint32Array;
  readonly attributes: {
    /** Three numbers a vertex; zeros where the file gives none. */
    readonly normal?: Float32Array;
    /** Two numbers a vertex, with v = 0 at the picture's top. */
    readonly uv?: Float32Array;
    /** Red, green, blue and alpha, from 0 to 255. */
    readonly color?: Float32Array;
  };
  /** From 0 to 255. */
  readonly color: readonly [number, number, number, number];
  readonly texture?: { readonly file: PictureFile; readonly wrap: "repeat" | "clamp" | "mirror" };
}
