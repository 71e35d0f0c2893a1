import type { Image } from "../core/grid.ts";
import type { Display, Hud } from "../explore/display.ts";
import type { FrameSize } from "../frame/frame.ts";
import type { ScreenPoint } from "../input/events.ts";
import type { Capabilities } from "./device/probe.ts";
import type { Tty } from "./device/tty.ts";
import { drawsPixels, type ScreenMode } from "./encode/displays.ts";
import type { Colors } from "./encode/encoder.ts";
import { DELETE_KITTY_IMAGE } from "./encode/kitty.ts";
import { type Pace, PixelBudget } from "./pixel_budget.ts";
import { Screen, type ScreenLayout } from "./screen.ts";

/** How long the camera must rest before time is spent on a sharper picture. */
const REST_MS = 200;

/** Shows frames on a terminal, as fast and as finely as it takes them, at whatever size it has. */
export class Presenter implements Display {
  readonly #tty: Tty;
  readonly #capabilities: Capabilities;
  readonly #colors: Colors | "auto";
  #mode: ScreenMode;
  #screen: Screen | null = null;
  #budget: PixelBudget = new PixelBudget();
  /** The sizes given out for the current screen, and the width of the last picture shown on it. */
  readonly #sizes: Set<string> = new Set();
  #shownWidth: number = 0;
  #shownAt: number = Infinity;
  #movedAt: number = -Infinity;
  /** Whether the session has found nothing new to draw since the camera last moved. */
  #still: boolean = false;

  /** The plainest mode stands in for `mode` until the terminal confirms it. */
  constructor(tty: Tty, capabilities: Capabilities, colors: Colors | "auto", mode: ScreenMode) {
    this.#tty = tty;
    this.#capabilities = capabilities;
    this.#colors = colors;
    this.#mode = mode;
  }

  frameSize(moving: boolean): FrameSize | null {
    if (moving) [this.#movedAt, this.#still] = [performance.now(), false];
    if (!this.#tty.hasRoom()) return null;
    const size = this.#chooseSize(this.#currentScreen());
    this.#sizes.add(`${size.width}x${size.height}`);
    return size;
  }

  wantsFrame(): boolean {
    const screen = this.#currentScreen();
    if (!screen.settled || this.#chooseSize(screen).width > this.#shownWidth) return true;
    this.#still ||= performance.now() - this.#shownAt > REST_MS;
    return false;
  }

  show(image: Image, hud: Hud, drawMs: number): void {
    const tty = this.#tty, screen = this.#currentScreen();
    const { width, height } = image;
    // The screen changed while this was being drawn. The new one wants a frame of its own.
    if (!tty.entered || !this.#sizes.has(`${width}x${height}`)) return;
    const begun = performance.now();
    const bytes = screen.paint(image, hud, tty.pacer.allowance);
    [this.#shownWidth, this.#shownAt] = [width, begun];
    if (screen.layout.mode === "kitty") tty.farewell = DELETE_KITTY_IMAGE;
    if (bytes.length === 0) return;
    tty.send(bytes);
    if (drawsPixels(screen.layout.mode)) {
      this.#budget.measure(width * height, drawMs + performance.now() - begun, bytes.length);
    } else tty.pacer.adapt(bytes.length, this.#moving);
  }

  nextMode(): string {
    const modes = this.#capabilities.modes;
    this.#mode = modes[(modes.indexOf(this.#layout().mode) + 1) % modes.length];
    this.#budget = new PixelBudget();
    return this.#mode;
  }

  /** The share of the picture's height that one column and one row make. */
  cellShare(): readonly [number, number] {
    const { layout, pictureRows } = this.#currentScreen();
    return [layout.cellWidth / layout.cellHeight / pictureRows, 1 / pictureRows];
  }

  /** The middle of a cell of the picture, counted from 1; null for one outside it. */
  pointOf(column: number, row: number): ScreenPoint | null {
    const { layout, pictureRows } = this.#currentScreen();
    const point = [(column - 0.5) / layout.columns, (row - 0.5) / pictureRows] as const;
    return point.every((share) => share > 0 && share < 1) ? point : null;
  }

  /** Forgets what the terminal shows, so that the next frame is whole. */
  invalidate(): void {
    this.#screen = null;
  }

  get #moving(): boolean {
    return performance.now() - this.#movedAt < REST_MS;
  }

  #layout(): ScreenLayout {
    const capabilities = this.#capabilities;
    const { columns, rows } = this.#tty.size();
    return {
      columns,
      rows,
      ...capabilities.cell(columns, rows),
      mode: capabilities.modes.includes(this.#mode) ? this.#mode : capabilities.modes[0],
      colors: this.#colors === "auto" ? capabilities.colors : this.#colors,
      sixelLimits: capabilities.sixelLimits,
    };
  }

  #currentScreen(): Screen {
    const layout = this.#layout();
    if (!this.#screen || JSON.stringify(layout) !== JSON.stringify(this.#screen.layout)) {
      this.#screen = new Screen(layout, this.#tty.farewell);
      this.#sizes.clear();
    }
    return this.#screen;
  }

  #chooseSize(screen: Screen): FrameSize {
    const full = screen.frameSize(1);
    if (!drawsPixels(screen.layout.mode)) return full;
    const pixels = full.width * full.height;
    const pace: Pace = this.#moving ? "moving" : this.#still ? "still" : "resting";
    return screen.frameSize(this.#budget.shrink(pixels, pace, this.#tty.pacer.speed));
  }
}
