// The loop: 30 steps a second by the clock, and as many frames as the machine and display allow.

import type { Frame, FrameSize } from "../frame/frame.ts";
import type { Renderer } from "../frame/renderer.ts";
import { tupleOf } from "../options/start.ts";
import type { View } from "../scene/view.ts";
import { STEPS_PER_SECOND } from "./camera/motion.ts";
import type { Display } from "./display.ts";
import type { Explorer } from "./explorer.ts";

export interface DrawnFrame {
  readonly frame: Frame;
  readonly view: View;
  readonly size: FrameSize;
  readonly drawMs: number;
}

export interface LoopSetup {
  readonly explorer: Explorer;
  readonly renderer: Pick<Renderer, "draw" | "revision">;
  readonly display: Pick<Display, "frameSize" | "wantsFrame">;
  /** Plain data that changes whenever what is laid over a frame would, the view apart. */
  hudState(): unknown;
  show(drawn: DrawnFrame, fps: number): void;
  /** The steps have caught up with the clock. */
  onCatchUp(elapsed: number): void;
  /** Called once a turn, whether or not a frame was drawn. */
  onTurn(): void;
}

const STEP_MS = 1000 / STEPS_PER_SECOND;
/** A longer gap than this is a suspension, and isn't made up for. */
const MAX_GAP_MS = 3000;

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, Math.max(Math.ceil(ms), 0)));
}

export class Loop {
  readonly #setup: LoopSetup;
  #stopped: boolean = false;
  #onStop: () => void = () => {};
  /** When the next step is due; never, until the first frame is shown. */
  #due: number = Infinity;
  #began: number = Infinity;
  /** The latest step's view, which is what a recording holds, and whether its camera moved. */
  #stepped: View | null = null;
  #moving: boolean = false;
  /** Stands for all that went into the last frame drawn. */
  #drawnState: string = "";
  #shownAt: number[] = [];
  #showMs: number = 0;

  constructor(setup: LoopSetup) {
    this.#setup = setup;
  }

  get stopped(): boolean {
    return this.#stopped;
  }

  /** Milliseconds since the first frame. */
  get elapsed(): number {
    return Math.max(performance.now() - this.#began, 0);
  }

  /** Asks for a frame although nothing seems to have changed. */
  refresh(): void {
    this.#drawnState = "";
  }

  stop(): void {
    this.#stopped = true;
    this.#onStop();
  }

  /** Resolves at `stop`, without waiting for a frame that is being drawn. */
  run(): Promise<void> {
    return Promise.race([new Promise<void>((resolve) => this.#onStop = resolve), this.#turns()]);
  }

  /** Takes the steps that are due. */
  catchUp(): void {
    const now = performance.now();
    if (now - this.#due > MAX_GAP_MS) this.#due = now;
    for (; this.#due <= now; this.#due += STEP_MS) this.#step();
    this.#setup.onCatchUp(this.elapsed);
  }

  async #turns(): Promise<void> {
    /** A frame held back so that the workers could start on the next one first. */
    let waiting: DrawnFrame | null = null;
    while (!this.#stopped) {
      this.catchUp();
      // Set before drawing, so that input gets its turn after every frame at no extra delay.
      const turn = sleep(0);
      const drawing = this.#drawIfNeeded();
      if (waiting) this.#show(waiting);
      [waiting] = await Promise.all([drawing, turn]);
      if (this.#stopped) break;
      if (waiting && performance.now() + this.#showMs / 2 < this.#due) {
        this.#show(waiting);
        waiting = null;
      }
      this.#setup.onTurn();
      const wait = Math.min(this.#due - performance.now(), STEP_MS);
      if (wait > 0) await sleep(wait);
    }
  }

  #step(): void {
    const { explorer } = this.#setup, before = this.#stepped?.camera;
    explorer.step();
    this.#stepped = explorer.view;
    this.#moving = before !== undefined &&
      String(tupleOf(before)) !== String(tupleOf(this.#stepped.camera));
  }

  async #drawIfNeeded(): Promise<DrawnFrame | null> {
    const { explorer, display, renderer, hudState } = this.#setup;
    const size = display.frameSize(this.#moving);
    if (size === null) return null;
    explorer.setAspect(size.width * (size.pixelAspect ?? 1) / size.height);
    if (this.#stepped === null) this.#step();
    const view = this.#stepped!;
    const state = JSON.stringify([view, size, renderer.revision, hudState()]);
    if (state === this.#drawnState && !display.wantsFrame()) {
      // A rest is not a slow frame: the rate is counted afresh.
      this.#shownAt = [];
      return null;
    }
    this.#drawnState = state;
    const started = performance.now();
    const frame = await renderer.draw(view, size, { hurry: true, sightings: true });
    return { frame, view, size, drawMs: performance.now() - started };
  }

  #show(drawn: DrawnFrame): void {
    const now = performance.now();
    if (this.#began === Infinity) [this.#began, this.#due] = [now, now + STEP_MS];
    this.#shownAt = [...this.#shownAt.slice(-STEPS_PER_SECOND), now];
    const gaps = this.#shownAt.length - 1;
    const frameMs = gaps > 0 ? (now - this.#shownAt[0]) / gaps : drawn.drawMs;
    this.#setup.show(drawn, 1000 / Math.max(frameMs, STEP_MS));
    this.#showMs = performance.now() - now;
  }
}
