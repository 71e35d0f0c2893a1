import type { ColourMap } from "../../raster/sampling/colour_map.ts";
import type { ChunkTerrain } from "../../terrain/chunks/layout.ts";
import type { DetailTree } from "../../terrain/lod/detail_tree.ts";
import type { Terrain } from "../../terrain/terrain.ts";
import type { ShadeGrid } from "../light/shade_grid.ts";
import type { ShadowHeights } from "../bake/shadows.ts";

/** A chunk made ready to draw for one look: plain data, with its arrays in shared memory. */
export interface Chunk {
  /** Its place in the quadtree, and its parent's. Baking it again keeps both. */
  readonly id: number;
  readonly parent: number | null;
  readonly terrain: ChunkTerrain;
  /** Null where it is enlarged, and takes its shape from an ancestor. */
  readonly mesh: ChunkMesh | null;
  /** The lowest and highest ground of each quarter; the first is the greater if all is void. */
  readonly ranges: readonly (readonly [number, number])[];
  /** How far its edges stray from its parent's ground at most, in height units. */
  readonly stray: number;
  /** A texel for each sample. Its border holds the neighbours' texels. */
  readonly surface: ColourMap;
  /** What its children take over of the shade from ground beyond their aprons. */
  readonly shadows: ShadowHeights;
  readonly open: ShadeGrid;
  /** How much higher than usual its belts of cover lie. */
  readonly lift: ShadeGrid;
}

/** A chunk's own samples, without the apron, and their detail tree. */
export interface ChunkMesh {
  readonly terrain: Terrain;
  readonly tree: DetailTree;
  readonly hasVoids: boolean;
  /** The most that the ground changes within a sample to the west and north. */
  readonly steepest: number;
}
