const BUCKETS = 8192;

/**
 * Hands out records in the order of their distances, and equal ones as they were added. None may be
 * added that is nearer than the last one taken.
 */
export class DistanceQueue {
  /** The records, which their owner fills. Adding one may replace the array. */
  values: Float64Array;
  readonly #size: number;
  /** Each bucket of distances is a sorted list. Records are counted from 1, and 0 ends a list. */
  readonly #firsts: Int32Array = new Int32Array(BUCKETS);
  #next: Int32Array = new Int32Array(1024);
  #distances: Float64Array = new Float64Array(1024);
  #count: number = 0;
  #bucket: number = 0;
  #least: number = 0.5;
  #perBucket: number = 0.5;

  /** A record has `size` numbers. */
  constructor(size: number) {
    this.#size = size;
    this.values = new Float64Array(1024 * size);
  }

  /** Empties it, for distances that lie mostly between these two. */
  open(least: number, most: number): void {
    this.#firsts.fill(0);
    this.#count = this.#bucket = 0;
    this.#least = least;
    this.#perBucket = BUCKETS / Math.max(most - least, 1e-9);
  }

  /** Returns where the new record starts among the values. */
  add(distance: number): number {
    const record = ++this.#count;
    if (record === this.#next.length) this.#grow();
    const next = this.#next, distances = this.#distances;
    const bucket = Math.max(this.#bucketOf(distance), this.#bucket);
    let before = 0, after = this.#firsts[bucket];
    for (; after !== 0 && distances[after] <= distance; after = next[after]) before = after;
    if (before === 0) this.#firsts[bucket] = record;
    else next[before] = record;
    next[record] = after;
    distances[record] = distance;
    return record * this.#size;
  }

  /** Removes the nearest record and returns where it starts, or −1 if none is nearer than `until`. */
  take(until: number): number {
    const firsts = this.#firsts, last = this.#bucketOf(until);
    while (firsts[this.#bucket] === 0 && this.#bucket < last) this.#bucket++;
    const record = firsts[this.#bucket];
    if (record === 0 || this.#distances[record] >= until) return -1;
    firsts[this.#bucket] = this.#next[record];
    return record * this.#size;
  }

  #bucketOf(distance: number): number {
    return Math.min((distance - this.#least) * this.#perBucket, BUCKETS - 1) | 0;
  }

  #grow(): void {
    const { values } = this, next = this.#next, distances = this.#distances;
    (this.values = new Float64Array(2 * values.length)).set(values);
    (this.#next = new Int32Array(2 * next.length)).set(next);
    (this.#distances = new Float64Array(2 * distances.length)).set(distances);
  }
}
