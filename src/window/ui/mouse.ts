// The page's mouse. It points, a drag looks or pans, a click locks it, and a double click goes there.

import type { DomInput } from "../../input/dom.ts";
import { type Action, MIDDLE, type ScreenPoint } from "../../input/events.ts";
import { browser, type Canvas, type Events } from "./dom.ts";
import type { Stage } from "./stage.ts";

/** In CSS pixels: a press that travels farther is a drag, and no click. */
const CLICK_SLACK = 4;
const LEFT_BUTTON = 1;

async function lockPointer(canvas: Canvas): Promise<void> {
  // Not every system offers raw movement, and none relocks just after Esc. Dragging still looks.
  for (const options of [{ unadjustedMovement: true }, undefined]) {
    try {
      return await canvas.requestPointerLock(options);
    } catch {
      continue;
    }
  }
}

export function listenToMouse(stage: Stage, input: DomInput, act: (action: Action) => void): void {
  const { document } = browser, { canvas } = stage;
  const locked = (): boolean => document.pointerLockElement === canvas;
  const pointOf = ({ offsetX, offsetY }: Events["mousedown"]): ScreenPoint =>
    locked() ? MIDDLE : [offsetX / stage.width, offsetY / stage.height];
  /** Where the pointer last was, and how far it has gone since a button was pressed. */
  let last = MIDDLE, travelled = 0;
  /** Where the first press of a double click was; null if the pointer was locked by then. */
  let pressed: ScreenPoint | null = null;
  let locking = Promise.resolve();

  stage.listen(canvas, "mousedown", (event) => {
    [last, travelled] = [pointOf(event), 0];
    if (event.detail < 2) pressed = locked() ? null : last;
  });
  stage.listen(canvas, "mousemove", (event) => {
    const { movementX, movementY, buttons, shiftKey, ctrlKey, altKey } = event;
    const from = last, to = last = pointOf(event);
    const dx = movementX / stage.height, dy = movementY / stage.height;
    travelled += Math.abs(movementX) + Math.abs(movementY);
    if (buttons === 0 && !locked()) {
      if (String(from) !== String(to)) act({ kind: "point", at: to });
    } else if (dx === 0 && dy === 0) return;
    else if (buttons === 0 || buttons === LEFT_BUTTON && !(shiftKey || ctrlKey || altKey)) {
      act({ kind: "look", dx, dy });
    } else {
      act({ kind: "pan", from, to: locked() ? [0.5 + movementX / stage.width, 0.5 + dy] : to });
    }
  });
  stage.listen(canvas, "mouseleave", () => act({ kind: "point", at: null }));
  stage.listen(canvas, "contextmenu", (event) => event.preventDefault());
  stage.listen(canvas, "click", ({ detail }) => {
    if (locked() || detail > 1 || travelled > CLICK_SLACK) return;
    locking = lockPointer(canvas);
  });
  stage.listen(canvas, "dblclick", () => {
    act({ kind: "command", command: "go", at: pressed ?? MIDDLE });
    // Its first click was not meant to lock the pointer.
    if (pressed) void locking.then(() => document.exitPointerLock());
  });
  stage.listen(document, "pointerlockchange", () => locked() && act({ kind: "point", at: null }));
  stage.listen(canvas, "wheel", (event) => {
    // Until an embedded picture is clicked, the wheel scrolls the page around it.
    if (stage.keyboard === canvas && !canvas.matches(":focus")) return;
    event.preventDefault();
    input.wheel(event.deltaY, event.deltaMode, locked() ? undefined : pointOf(event));
  });
}
