import { FRAME_RATE } from "../../core/frame_rate.ts";
import { clamp } from "../../math/scalar.ts";
import { DEFAULT_TOLERANCE } from "../../options/program.ts";
import type { Allowance } from "../encode/encoder.ts";

const FRAME_MS = 1000 / FRAME_RATE;
/** The share of the link that frames aim to fill. */
const LOAD = 0.85;
/** Beyond this the picture would suffer more than the frame rate gains. */
const MOST_TOLERANCE = 24;
/** While the camera rests, a frame may take this many times as long. */
const RESTING_FRAMES = 3;
/** How many frames the tolerance looks back on. */
const SAMPLES = 16;
/** What older frames count for in the estimate of the link's speed, with each new one. */
const MEMORY = 0.85;
/** Shorter frames tell of delay, not of speed. */
const TELLING_BYTES = 1500;
/** What a frame may spend on cells at rest, however fast the link. */
const MOST_SPARE_BYTES = 48_000;
/** How long to wait for a terminal that has never answered, and for one that has. */
const FIRST_PATIENCE_MS = 250, PATIENCE_MS = 3000;
const STALLED_GAP_MS = 200;

interface Flight {
  readonly bytes: number;
  readonly sentAt: number;
}

/**
 * Keeps the link full and its queue empty. Each frame ends with a query, which the terminal answers
 * once it has taken the frame; the answers give the round trip and the speed. Times are passed in.
 */
export class Pacer {
  /** The queries still to be answered, those that were given up on included. */
  owed: number = 0;
  /** Whether frames wait for answers. If not, they wait only for their writes. */
  answering: boolean = true;
  readonly #fixedTolerance: number | undefined;
  #tolerance: number = DEFAULT_TOLERANCE;
  #flights: Flight[] = [];
  #roundTrip: number = Infinity;
  #answeredAt: number = -Infinity;
  #lastFlight: Flight = { bytes: 0, sentAt: 0 };
  #bytes: number = 0;
  #busyMs: number = 0;
  /** The speed at which each of the last frames went. */
  #speeds: number[] = [];

  /** A `tolerance` that is given never adapts. */
  constructor(tolerance?: number) {
    this.#fixedTolerance = tolerance;
  }

  /** Bytes a millisecond; Infinity until a frame has been answered. */
  get speed(): number {
    return this.#bytes > 0 ? this.#bytes / this.#busyMs : Infinity;
  }

  get allowance(): Allowance {
    return {
      tolerance: this.#fixedTolerance ?? this.#tolerance,
      spareBytes: Math.min(MOST_SPARE_BYTES, this.speed * FRAME_MS * LOAD),
    };
  }

  /** Whether a frame begun now would find the link free, or nearly, by the time that it is drawn. */
  hasRoom(now: number): boolean {
    const flights = this.#flights, speed = this.speed, last = this.#lastFlight;
    if (!this.answering) {
      // A terminal that used to answer is likely behind a stalled link, whose buffer must stay low.
      return speed === Infinity || now >= last.sentAt + STALLED_GAP_MS + 4 * last.bytes / speed;
    }
    if (flights.length === 0) return true;
    if (flights.length > this.#roundTrip / FRAME_MS + 3) return false;
    if (speed === Infinity) {
      return this.#roundTrip < Infinity && flights.every(({ bytes }) => bytes < TELLING_BYTES);
    }
    // When each answer is due. One that is late holds up all those behind it.
    let due = this.#answeredAt;
    for (const { bytes, sentAt } of flights) {
      due = Math.max(now, Math.max(due, sentAt + this.#roundTrip) + bytes / speed);
    }
    return due - this.#roundTrip <= now + FRAME_MS;
  }

  /** Notes bytes sent, and returns whether a query must follow them. */
  sent(bytes: number, now: number): boolean {
    this.#lastFlight = { bytes, sentAt: now };
    if (!this.answering) return false;
    this.#flights.push(this.#lastFlight);
    this.owed++;
    return true;
  }

  /** Moves the tolerance toward what fits the link, after a frame of this many bytes. */
  adapt(bytes: number, moving: boolean): void {
    // A busy terminal answers some frames late whatever their length, and fewer bytes wouldn't help
    // it. The quicker frames tell what the link itself can carry, unless it has just slowed down.
    const quick = this.#speeds.toSorted((a, b) => b - a)[this.#speeds.length >> 2] ?? Infinity;
    const speed = Math.min(quick, this.speed * 3);
    const excess = bytes / (speed * FRAME_MS * LOAD * (moving ? 1 : RESTING_FRAMES));
    const step = Math.sqrt(Math.sqrt(clamp(excess, 0.6, 4)));
    this.#tolerance = clamp(this.#tolerance * step, DEFAULT_TOLERANCE, MOST_TOLERANCE);
  }

  answered(now: number): void {
    if (this.owed === 0) return;
    if (--this.owed === 0) this.answering = true;
    const flight = this.#flights.shift();
    if (flight) this.#roundTrip = Math.min(this.#roundTrip, now - flight.sentAt);
    if (flight && flight.bytes >= TELLING_BYTES) {
      const begun = Math.max(this.#answeredAt, flight.sentAt + this.#roundTrip);
      const busyMs = Math.max(now - begun, 0.1);
      this.#speeds = [...this.#speeds.slice(1 - SAMPLES), flight.bytes / busyMs];
      this.#bytes = this.#bytes * MEMORY + flight.bytes;
      this.#busyMs = this.#busyMs * MEMORY + busyMs;
    }
    this.#answeredAt = now;
  }

  /** Stops waiting if the answers are long overdue, and returns whether it has just done so. */
  givesUp(now: number): boolean {
    const oldest = this.#flights[0];
    if (!oldest) return false;
    const patience = this.#answeredAt === -Infinity
      ? FIRST_PATIENCE_MS
      : PATIENCE_MS + 2 * oldest.bytes / this.speed;
    if (now - Math.max(oldest.sentAt, this.#answeredAt) < patience) return false;
    this.answering = false;
    this.#flights = [];
    return true;
  }

  /** The terminal has answered a later query of another kind: whatever it still owes is lost. */
  resume(): void {
    if (this.answering) return;
    this.owed = 0;
    this.answering = true;
  }
}
