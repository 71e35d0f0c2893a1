// What `ridgewalk export` gives the writer of each kind of file, and what it gets back.

import { basename, dirname, extname, join } from "node:path";
import type { Invocation } from "../arguments.ts";
import type { Scene } from "../scene.ts";

export interface ExportJob {
  readonly invocation: Invocation;
  /** The name after `-o`. */
  readonly output: string;
  /**
   * The part to write. `source.grid` holds all of it, and keeps the map's own numbering of cells,
   * so `geo`, overlays and cameras apply as they are. It has `tiles` only for the sake of a drape.
   */
  readonly scene: Scene;
  /** What to tell the user once the files are complete. A writer adds to it. */
  readonly notes: string[];
}

/** A file's bytes, at once or in parts. */
export type Contents = Uint8Array | Iterable<Uint8Array>;

/** Returns the contents of the output, and then of each of its companions. */
export type Write = (job: ExportJob) => Promise<readonly Contents[]>;

export const FLOOR_NOTE = "Only the cave's floor is written.";

/** An OBJ's material file and texture. It names them in lines that can't quote a space or a #. */
export function besideObj(output: string): [string, string] {
  const stem = basename(output, extname(output)).replace(/[\s#\p{C}]|^-/gu, "_");
  return [join(dirname(output), `${stem}.mtl`), join(dirname(output), `${stem}-texture.png`)];
}
