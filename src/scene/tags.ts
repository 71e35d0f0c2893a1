/** What a pixel's stencil value says it shows. Each tag has its own shader. */
export const SKY = 0, GROUND = 1, WATER = 2;
/** The block's sides: facing north or south, facing east or west, and the water's cut faces. */
export const SIDE_NS = 3, SIDE_EW = 4, WATER_SIDE = 5;
/** A cave's roof, and a pool in it that mirrors nothing. Its walls are tagged as sides. */
export const ROOF = 6, DULL_POOL = 7;
/** The pieces of a map in chunks are ground too, and are numbered from here. */
export const FIRST_PIECE = 8;
/** A pixel that no shader need colour: in a mirror that no water shows, or under a lake. */
export const MASKED = 0x7f00;

/** A tag as users see it: 0 sky, 1 terrain, 2 water. */
export function publicTag(tag: number): number {
  return tag === WATER_SIDE || tag === DULL_POOL ? WATER : tag > WATER ? GROUND : tag;
}
