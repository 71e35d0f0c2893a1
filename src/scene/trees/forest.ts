// Draws the trees of a picture, or of its mirror image, from the nearest to the farthest. A stand is
// opened only when its turn comes, so one that ground or nearer trees hide is never even planted.
import { clamp, length, smoothstep } from "../../math/scalar.ts";
import { encode, mix, TO_LINEAR } from "../../raster/sampling/colour.ts";
import type { Daylight } from "../light/daylight.ts";
import { showsCover } from "../light/lighting.ts";
import type { PassContext } from "../pass/pass_context.ts";
import {
  BULGE,
  CARD,
  Foliage,
  FOOT_UP,
  FOOT_W,
  HEAD_UP,
  HEAD_W,
  type Paint,
  RIGHT,
  TRUNK,
  WIDE,
} from "./foliage.ts";
import { MARGIN, MOST_SUN, ROOT } from "./model.ts";
import { plotsOf, treeHeight } from "./plots.ts";
import { DistanceQueue } from "./queue.ts";
import { TreeShadows } from "./shadows.ts";
import { SHADES, SPECIES } from "./species.ts";
import { type SpriteSizes, spritesOf } from "./sprites.ts";
import {
  COLOUR,
  EAST,
  GROUND,
  HEIGHT,
  KIND,
  RANGE,
  SHADE,
  SOUTH,
  SUN,
  TREE_SIZE,
  treesOf,
  WIDTH,
} from "./stands.ts";
import { type SeenStand, standsInSight } from "./stands_in_sight.ts";
import { TABLES, tonesOf } from "./tones.ts";

/** The last trees fade away where the usual one is this many pixels high, or this many heights off. */
const LEAST_PIXELS = 7, FARTHEST = 500;
/** A mirror image shows them to this share of that distance. */
const MIRROR_RANGE = 0.6;
/** Over these shares of its range, a tree takes on up to so much of the ground's colour, and then fades. */
const MELTS_FROM = 0.1, MOST_MELTED = 0.72, FADES_FROM = 0.75;
/** Between these distances, in its own heights, a tree ducks under an eye that would run into its crown. */
const DUCKED = 0.1, UPRIGHT = 1.05;
/** An eye that passes under the crown sees through the tree instead, from this near. */
const SEEN_THROUGH = 0.13;
/** From this sine of the angle down to a tree its top is drawn, and from this one its side no longer is. */
const TOP_FROM = 0.5, SIDE_UNTIL = 0.95;

/** A tree that waits for its turn: its stand and place there, and its foot from the eye in ground space. */
const STAND = 0, AT = 1, X = 2, Y = 3, Z = 4, WAITING_SIZE = 5;

const TONES = new WeakMap<Daylight, Int32Array>(), POINT = new Float64Array(3);

/** Level ground of a colour that was baked without light, as it looks with this much of the sun. */
function litLevel(colour: number, { sun, sunZ, ambient }: Daylight, sunlit: number): number {
  const channel = (at: number): number =>
    encode(
      TO_LINEAR[colour >> 8 * at & 255] * (sun[at] * Math.max(sunZ, 0) * sunlit + ambient[at]),
    );
  return channel(0) | channel(1) << 8 | channel(2) << 16;
}

export class Forest {
  readonly #context: PassContext;
  readonly #foliage: Foliage;
  readonly #queue: DistanceQueue = new DistanceQueue(WAITING_SIZE);
  readonly #paint: Paint = {
    tones: new Int32Array(0),
    leaves: 0,
    bark: 0,
    left: 0,
    right: 0,
    veil: 0,
    veiled: 0,
    opacity: 0,
  };
  #drawn: boolean = false;
  #range: number = 0.5;
  #right: number = 0;

  constructor(context: PassContext) {
    this.#context = context;
    this.#foliage = new Foliage(context);
  }

  /**
   * Draws the trees into a layer of their own, up to column `right`, once the ground's depth is there,
   * and gives the context that layer and their shadows.
   * `focal` is that of the picture itself, whose finished pixels are `samples` across.
   */
  draw(right: number, focal: number, samples: number): void {
    const context = this.#context, { world, lighting, view, projection, target } = context;
    if (!view.trees || view.wireframe || !showsCover(world, lighting.look)) return;
    const height = treeHeight(world), [plots, covered] = plotsOf(context);
    const aloft = Math.max(Math.abs(projection.eyeZ) - world.terrain.max * projection.zScale, 0);
    this.#range = Math.min(
      height * focal / (LEAST_PIXELS * Math.sqrt(samples)),
      projection.ortho ? Infinity : Math.min(aloft + FARTHEST * height, covered),
    ) * (projection.mirrored ? MIRROR_RANGE : 1);
    const stands = standsInSight(context, plots, this.#range, right);
    if (stands.length === 0) return;
    if (!TONES.has(lighting.daylight)) {
      TONES.set(lighting.daylight, tonesOf(lighting.daylight, world.options.winter === true));
    }
    this.#paint.tones = TONES.get(lighting.daylight)!;
    this.#drawn = true;
    this.#right = right;
    this.#foliage.open();
    const queue = this.#queue;
    queue.open(stands[0].nearest, Math.min(stands.at(-1)!.nearest + 20 * height, this.#range));
    for (let index = 0; index <= stands.length; index++) {
      const stand = stands[index], until = index < stands.length ? stand.nearest : Infinity;
      for (let at = queue.take(until); at >= 0; at = queue.take(until)) this.#drawTree(stands, at);
      if (index === stands.length) break;
      const { left, top, right, bottom } = stand;
      if (target.hides(left, top, right, bottom, stand.nearness)) continue;
      if (!this.#foliage.hides(left, top, right, bottom)) this.#openStand(stand, index);
    }
    if (projection.mirrored) return;
    context.foreground = this.#foliage;
    context.shadows = new TreeShadows(context, plots, this.#range);
  }

  /** Lays the trees over the picture, once it is shaded. */
  layOver(): void {
    if (this.#drawn) this.#foliage.layOver();
    this.#drawn = false;
    this.#context.foreground = this.#context.shadows = undefined;
  }

  #openStand({ stand, shift }: SeenStand, index: number): void {
    const { world, lighting, projection, view } = this.#context, queue = this.#queue;
    const trees = treesOf(world, lighting, stand), { standCols, standRows } = stand.plot;
    const { eyeX, eyeY, eyeZ, zScale } = projection, water = view.water ?? -Infinity;
    const col = stand.west + shift - projection.eyeCol, row = stand.north - projection.eyeRow;
    for (let at = 0; at < trees.length; at += TREE_SIZE) {
      POINT[0] = col + trees[at + EAST] * standCols;
      POINT[1] = row + trees[at + SOUTH] * standRows;
      POINT[2] = trees[at + GROUND] * zScale;
      projection.bend(POINT);
      const x = POINT[0] - eyeX, y = POINT[1] - eyeY, z = POINT[2] - eyeZ;
      const middle = z + trees[at + HEIGHT] / 2,
        distance = Math.sqrt(x * x + y * y + middle * middle);
      if (distance >= this.#range * trees[at + RANGE] || trees[at + GROUND] <= water) continue;
      const to = queue.add(distance), { values } = queue;
      values[to + STAND] = index;
      values[to + AT] = at;
      values[to + X] = x;
      values[to + Y] = y;
      values[to + Z] = z;
    }
  }

  #drawTree(stands: readonly SeenStand[], waiting: number): void {
    const { projection, world: { options: { winter = false } } } = this.#context,
      { values } = this.#queue;
    const trees = stands[values[waiting + STAND] | 0].stand.trees!, at = values[waiting + AT] | 0;
    const x = values[waiting + X], y = values[waiting + Y], z = values[waiting + Z];
    const kind = trees[at + KIND] | 0, { radius, crownFoot } = SPECIES[kind];
    let height = trees[at + HEIGHT], opacity = 256;
    const middle = z + height / 2,
      level = x * x + y * y,
      distance = Math.sqrt(level + middle * middle);
    const far = distance / (this.#range * trees[at + RANGE]);
    if (far > FADES_FROM) opacity *= (1 - far) / (1 - FADES_FROM);
    if (distance < 2 * height && !projection.mirrored) {
      const near = length(x, y, Math.max(-z - height, z, 0)) / height;
      opacity *= smoothstep(SEEN_THROUGH / 2, SEEN_THROUGH, near);
      height *= 1 - 0.8 * smoothstep(UPRIGHT, DUCKED, near) * smoothstep(0.1, 0.3, -z / height);
    }
    const { rightX, rightY, forwardZ, upZ } = projection, ahead = x * rightY - y * rightX;
    // A level step ahead rises in the picture as a step up recedes, but for the sign.
    const aheadW = Math.abs(upZ), aheadUp = projection.upX * rightY - projection.upY * rightX;
    const up = ahead * aheadUp + z * upZ, w = ahead * aheadW + z * forwardZ;
    const crown = radius * height * Math.abs(trees[at + WIDTH]), steep = -middle / distance;
    CARD[RIGHT] = x * rightX + y * rightY;
    CARD[WIDE] = 2 * MARGIN * radius * height * trees[at + WIDTH];
    CARD[BULGE] = crown;
    if (steep > TOP_FROM) {
      const top = height * (0.4 + crownFoot / 2), half = MARGIN * crown;
      CARD[FOOT_UP] = up + top * upZ - half * aheadUp;
      CARD[FOOT_W] = w + top * forwardZ - half * aheadW;
      CARD[HEAD_UP] = CARD[FOOT_UP] + 2 * half * aheadUp;
      CARD[HEAD_W] = CARD[FOOT_W] + 2 * half * aheadW;
      CARD[TRUNK] = -1;
      this.#paint.opacity = opacity * smoothstep(TOP_FROM, TOP_FROM + 0.25, steep) | 0;
      this.#drawCard(spritesOf(kind, true, winter), trees, waiting);
      opacity *= smoothstep(SIDE_UNTIL, SIDE_UNTIL - 0.1, steep);
    }
    CARD[FOOT_UP] = up - ROOT * height * upZ;
    CARD[FOOT_W] = w - ROOT * height * forwardZ;
    CARD[HEAD_UP] = up + height * upZ;
    CARD[HEAD_W] = w + height * forwardZ;
    CARD[TRUNK] = (crownFoot + ROOT) / (1 + ROOT);
    this.#paint.opacity = opacity | 0;
    this.#drawCard(spritesOf(kind, false, winter), trees, waiting);
  }

  /** Draws `CARD`, if any of it shows. */
  #drawCard(sprites: SpriteSizes, trees: Float32Array, waiting: number): void {
    const { projection: { centreX, centreY, focalX, focalY }, target } = this.#context;
    const wide = Math.abs(CARD[WIDE]), near = wide / 50, recess = CARD[HEAD_W] - CARD[FOOT_W];
    const footW = Math.max(CARD[FOOT_W], near), headW = Math.max(CARD[HEAD_W], near);
    if (footW === near && headW === near || this.#paint.opacity === 0) return;
    const slant = footW > near && headW > near ? 0 : (CARD[HEAD_UP] - CARD[FOOT_UP]) / recess;
    const perFoot = 1 / footW, perHead = 1 / headW, nearness = Math.max(perFoot, perHead);
    const foot = centreY - focalY * perFoot * (CARD[FOOT_UP] + (footW - CARD[FOOT_W]) * slant);
    const head = centreY - focalY * perHead * (CARD[HEAD_UP] + (headW - CARD[HEAD_W]) * slant);
    const west = CARD[RIGHT] - wide / 2, east = west + wide;
    const left = clamp(
      centreX + focalX * Math.min(west * perFoot, west * perHead) - 1,
      target.left,
      this.#right,
    ) | 0;
    const right =
      clamp(centreX + focalX * Math.max(east * perFoot, east * perHead) + 2, left, this.#right) | 0;
    const top = clamp(Math.min(foot, head) - 1, target.top, target.bottom) | 0;
    const bottom = clamp(Math.max(foot, head) + 2, top, target.bottom) | 0;
    if (left === right || top === bottom || this.#foliage.hides(left, top, right, bottom)) return;
    const nearest = 1 / Math.max(1 / nearness - 2 * CARD[BULGE], 1e-9);
    if (target.hides(left, top, right, bottom, nearest)) return;
    this.#mixPaint(trees, waiting);
    // A card that is seen at a slant is filtered by the mean of its two scales.
    const whole = length(CARD[HEAD_UP] - CARD[FOOT_UP], recess) * focalX * 2 / (footW + headW);
    const sprite = sprites.fitting(Math.min(whole, Math.sqrt(whole * Math.abs(foot - head))));
    // Most trees on a hill are hidden from the foot up.
    let shown = bottom;
    for (let y = shown - 1 & -8; y > top && target.hides(left, y, right, shown, nearest); y -= 8) {
      shown = y;
    }
    this.#foliage.draw(sprite, this.#paint, left, top, right, shown);
  }

  /** Sets the light and the haze on a tree. */
  #mixPaint(trees: Float32Array, waiting: number): void {
    const { projection, atmosphere, lighting: { daylight } } = this.#context, paint = this.#paint;
    const { values } = this.#queue, at = values[waiting + AT] | 0;
    const x = values[waiting + X],
      y = values[waiting + Y],
      z = values[waiting + Z] + trees[at + HEIGHT] / 2;
    const level = x * x + y * y,
      distance = Math.sqrt(level + z * z),
      perLevel = 1 / Math.sqrt(level + 1e-9);
    const { sunX, sunY, sunZ } = daylight, table = trees[at + KIND] * TABLES;
    const side = (sunY * x - sunX * y) * perLevel * (trees[at + WIDTH] < 0 ? -1 : 1);
    const even = 0.36 + 0.25 * sunZ - 0.17 * (sunX * x + sunY * y) * perLevel;
    const left = Math.max(even - 0.62 * side, 0), right = Math.max(even + 0.62 * side, 0);
    const sun = trees[at + SUN] * MOST_SUN / Math.max(left + right, 1);
    paint.left = left * sun | 0;
    paint.right = right * sun | 0;
    paint.leaves = table + trees[at + SHADE] << 8;
    paint.bark = table + SHADES << 8;
    const melted = MOST_MELTED * Math.max(distance / this.#range - MELTS_FROM, 0) /
      (1 - MELTS_FROM);
    const fog = atmosphere.fogOver(distance, projection.eyeZ + z),
      veiled = 1 - (1 - fog) * (1 - melted);
    const haze = atmosphere.hazeToward(x / distance, y / distance, z / distance, fog * 256 | 0);
    const own = trees[at + COLOUR] | 0;
    const ground = this.#context.world.traced ? litLevel(own, daylight, trees[at + SUN]) : own;
    paint.veil = mix(ground, haze, fog / (veiled + 1e-9) * 256 | 0);
    paint.veiled = veiled * 256 + 0.5 | 0;
  }
}
