// A touch screen's controls: gestures on the picture, a stick to walk with, and two more buttons.

import type { Action, Move } from "../../input/events.ts";
import { TouchInput } from "../../input/touch.ts";
import { append, browser, type PointerEvent } from "./dom.ts";
import type { Stage } from "./stage.ts";

const STICK_RADIUS = 56;
/** The stick pushes a way once it is this share of its radius out. */
const DEAD_ZONE = 0.3;

const STYLE = `
  #stick {
    position: fixed; left: 20px; bottom: 48px; width: ${2 * STICK_RADIUS}px; aspect-ratio: 1;
    display: grid; place-content: center; border-radius: 50%; background: #10151c60;
    box-shadow: 0 0 0 1px #f2f5f860; pointer-events: auto; touch-action: none;
  }
  #knob { width: 48px; height: 48px; border-radius: 50%; background: #f2f5f8a0; pointer-events: none; }
  #tools.touch { top: 0; bottom: auto; }
  #tools.touch button { padding: 11px 12px; }
`;

export class TouchControls {
  readonly #stage: Stage;
  readonly #act: (action: Action) => void;
  readonly #held: Set<Move> = new Set();
  #orbiting: boolean = false;
  #inUse: boolean = false;

  constructor(stage: Stage, act: (action: Action) => void) {
    this.#stage = stage;
    this.#act = act;
    stage.add(`<div id="stick" aria-label="Move" hidden><div id="knob"></div></div>`, STYLE);
    this.#listenToPicture();
    this.#listenToStick();
    if (browser.matchMedia("(pointer: coarse)").matches) this.#reveal();
  }

  /** Whether the screen has been touched, or is made for it. */
  get inUse(): boolean {
    return this.#inUse;
  }

  set orbiting(orbiting: boolean) {
    this.#orbiting = orbiting;
    this.#stage.element("stick").hidden = orbiting || !this.#inUse;
  }

  #reveal(): void {
    if (this.#inUse) return;
    this.#inUse = true;
    const stage = this.#stage, tools = stage.element("tools");
    tools.className = "touch";
    for (const [textContent, command] of [["View", "view"], ["?", "help"]] as const) {
      const button = append(tools, "button", { textContent, id: `to-${command}` });
      stage.listen(button, "click", () => this.#act({ kind: "command", command }));
    }
  }

  #listenToPicture(): void {
    const stage = this.#stage, { canvas } = stage;
    const input = new TouchInput({
      act: this.#act,
      size: () => [stage.width, stage.height],
      orbiting: () => this.#orbiting,
    });
    const on = (
      type: `pointer${"down" | "move" | "up" | "cancel"}`,
      listener: (event: PointerEvent) => void,
    ): void =>
      stage.listen(canvas, type, (event) => event.pointerType === "touch" && listener(event));
    // Or the browser would scroll, zoom, and pass each tap on as a mouse's click.
    stage.listen(canvas, "touchstart", (event) => event.preventDefault());
    on("pointerdown", ({ pointerId, offsetX, offsetY }) => {
      this.#reveal();
      input.down(pointerId, [offsetX, offsetY]);
    });
    on("pointermove", (event) => input.move(event.pointerId, [event.offsetX, event.offsetY]));
    on("pointerup", ({ pointerId, timeStamp }) => input.up(pointerId, timeStamp));
    on("pointercancel", ({ pointerId }) => input.up(pointerId, null));
  }

  #listenToStick(): void {
    const stage = this.#stage, stick = stage.element("stick");
    for (const type of ["pointerdown", "pointermove"] as const) {
      stage.listen(stick, type, ({ offsetX, offsetY, pointerType }) => {
        if (pointerType !== "touch") return;
        this.#push(offsetX / STICK_RADIUS - 1, offsetY / STICK_RADIUS - 1);
      });
    }
    for (const type of ["pointerup", "pointercancel"] as const) {
      stage.listen(stick, type, () => this.#push(0, 0));
    }
  }

  /** Up and down walk, and the sides turn, so that one thumb is enough. */
  #push(right: number, down: number): void {
    const reach = Math.max(1, Math.hypot(right, down));
    const [x, y] = [right / reach, down / reach], pixels = STICK_RADIUS * 0.6;
    this.#stage.element("knob").style.transform = `translate(${x * pixels}px, ${y * pixels}px)`;
    const pushes = { forward: -y, back: y, turnLeft: -x / 1.5, turnRight: x / 1.5 };
    for (const [move, push] of Object.entries(pushes) as [Move, number][]) {
      if (push > DEAD_ZONE === this.#held.has(move)) continue;
      if (!this.#held.delete(move)) this.#held.add(move);
      this.#act({ kind: "hold", move, down: this.#held.has(move) });
    }
  }
}
