// Shows frames on a stage's canvas. The browser stretches them to its size.

import type { Dialog, Display, Hud } from "../../explore/display.ts";
import type { FrameSize } from "../../frame/frame.ts";
import type { Image } from "../../core/grid.ts";
import { browser, type Canvas, type Context2d, type Element } from "../ui/dom.ts";
import { PageLabels } from "../ui/labels.ts";
import type { Action } from "../../input/events.ts";
import { Panels } from "../ui/panels.ts";
import type { Shown } from "../protocol.ts";
import { Resolution } from "./resolution.ts";
import type { Stage } from "../ui/stage.ts";
import { TouchControls } from "../ui/touch.ts";
import type { View } from "../../scene/view.ts";

/** What moves while the camera doesn't. */
export type Stir = "nothing" | "water" | "snow";

/** Leaves a little of each thirtieth of a second for showing the frame. */
const BRISK_BUDGET_MS = 30;
/** Ripples and clouds are slow, so at rest sharpness is worth more than their frame rate. */
const CALM_BUDGET_MS = 66;
/** At rest the picture is never softer than this, however slow the machine. */
const LEAST_REST_SCALE = 0.5;
const REST_AFTER_MS = 400;
const MAX_SIDE = 4096;
/** A character of the status line, and the line's padding, in CSS pixels. */
const CHARACTER_WIDTH = 8.5;
const PADDING = 20;
/** A picture with fewer has no room for the keys' help. */
const HELP_COLUMNS = 66;
const TOUCH_HINT = "drag to look · pinch to zoom · ? help";
const TOUCH_HELP = [
  "Ridgewalk by touch",
  "",
  "drag         look, or circle",
  "two fingers  pan and zoom in orbit",
  "tap          read the ground",
  "double tap   go there",
  "stick        walk or fly, and turn",
  "View         walk, fly, orbit",
];
const POINTER_HELP = [
  "",
  "Click the picture to look with the mouse; Esc frees the pointer.",
];

function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export class CanvasDisplay implements Display {
  readonly #stage: Stage;
  readonly #canvas: Canvas;
  /** Not `alpha: false`: with no GPU, Chromium is much slower at stretching an opaque canvas. */
  readonly #context: Context2d;
  readonly #labels: PageLabels;
  readonly #panels: Panels;
  readonly #touch: TouchControls;
  readonly #stir: () => Stir;
  readonly #view: () => View;
  readonly #inMotion: Resolution = new Resolution(BRISK_BUDGET_MS);
  readonly #atRest: Readonly<Record<Stir, Resolution | null>> = {
    snow: new Resolution(BRISK_BUDGET_MS, LEAST_REST_SCALE),
    water: new Resolution(CALM_BUDGET_MS, LEAST_REST_SCALE),
    nothing: null,
  };
  /** The size last asked for, and what chose it. */
  #asked: { size: FrameSize; by: Resolution | null } | null = null;
  /** Frames are copied, because ImageData can't be in shared memory. */
  #pixels: ImageData | null = null;
  #movedAt: number = -Infinity;
  #frames: number = 0;
  #stale: boolean = false;
  #onNextFrame: (() => void) | null = null;

  constructor(stage: Stage, stir: () => Stir, view: () => View, act: (action: Action) => void) {
    this.#stage = stage;
    this.#canvas = stage.canvas;
    this.#context = stage.canvas.getContext("2d");
    this.#labels = new PageLabels(stage);
    this.#panels = new Panels(stage, act);
    this.#touch = new TouchControls(stage, act);
    this.#stir = stir;
    this.#view = view;
  }

  onNextFrame(listener: () => void): void {
    this.#onNextFrame = listener;
  }

  get ownHint(): string | undefined {
    return this.#touch.inUse ? TOUCH_HINT : undefined;
  }

  get shown(): Shown {
    return { frames: this.#frames, width: this.#canvas.width, height: this.#canvas.height };
  }

  /** Asks for a frame although the view hasn't changed. */
  refresh(): void {
    this.#stale = true;
  }

  frameSize(moving: boolean): FrameSize | null {
    this.#stage.follow();
    if (!this.#stage.inSight && this.#onNextFrame === null) return null;
    if (moving) this.#movedAt = performance.now();
    const resting = performance.now() - this.#movedAt > REST_AFTER_MS;
    const by = resting ? this.#atRest[this.#stir()] : this.#inMotion;
    const { width, height } = this.#stage, { devicePixelRatio } = browser;
    const full = Math.min(devicePixelRatio, MAX_SIDE / Math.max(width, height));
    const scale = full * (by?.scale ?? 1);
    const size = {
      width: Math.max(Math.round(width * scale), 1),
      height: Math.max(Math.round(height * scale), 1),
    };
    this.#asked = { size, by };
    return size;
  }

  showDialog(dialog: Dialog | null): void {
    this.#panels.showDialog(dialog);
  }

  wantsFrame(): boolean {
    return this.#stale;
  }

  show({ width, height, data }: Image, hud: Hud, drawMs: number): void {
    if (this.#pixels?.width !== width || this.#pixels.height !== height) {
      this.#canvas.width = width;
      this.#canvas.height = height;
      this.#pixels = this.#context.createImageData(width, height);
    }
    this.#pixels.data.set(data);
    this.#context.putImageData(this.#pixels, 0, 0);
    if (this.#asked?.size.width === width) this.#asked.by?.observe(drawMs);
    this.#labels.show(hud.sightings ?? []);
    this.#panels.showDialog(hud.dialog ?? null);
    this.#panels.showMeasure(hud.measure ?? null);

    const stage = this.#stage;
    const columns = Math.max(Math.floor((stage.width - PADDING) / CHARACTER_WIDTH), 0);
    setText(stage.element("status"), hud.status(columns));
    const help = stage.element("help");
    help.hidden = hud.help === null;
    const lines = this.#touch.inUse && columns < HELP_COLUMNS
      ? TOUCH_HELP
      : [...hud.help ?? [], ...this.#touch.inUse ? ["", ...TOUCH_HELP.slice(2)] : POINTER_HELP];
    if (hud.help) setText(help, lines.join("\n"));
    this.#touch.orbiting = this.#view().block;
    this.#stale = false;
    this.#frames++;
    this.#onNextFrame?.();
    this.#onNextFrame = null;
  }
}
