// The page's keyboard, wheel and pointer.

import { DomInput } from "../../input/dom.ts";
import type { Action } from "../../input/events.ts";
import type { KeyScheme } from "../../options/session.ts";
import { browser } from "./dom.ts";
import { listenToMouse } from "./mouse.ts";
import type { Stage } from "./stage.ts";

/** Some browsers pass on the Esc that freed the pointer. One this soon after doesn't quit. */
const SAME_ESCAPE_MS = 100;

export function listenToUser(stage: Stage, keys: KeyScheme, act: (action: Action) => void): void {
  const { document } = browser;
  const { canvas, keyboard } = stage;
  const input = new DomInput(keys, act);
  const locked = (): boolean => document.pointerLockElement === canvas;
  /** Whether the lock is held as far as we have been told, and whether we let it go ourselves. */
  let held = false, released = false;
  let freedAt = -Infinity;

  stage.listen(keyboard, "keydown", (event) => {
    if (event.key === "Escape" && locked()) {
      released = true;
      document.exitPointerLock();
    } else if (event.key === "Escape" && !released && (held || justFreed())) {
      freedAt = -Infinity;
    } else if (input.keyDown(event)) event.preventDefault();
  });
  const justFreed = (): boolean => performance.now() - freedAt < SAME_ESCAPE_MS;
  stage.listen(keyboard, "keyup", (event) => input.keyUp(event));
  stage.listen(keyboard, "blur", () => input.blur());
  stage.listen(document, "pointerlockchange", () => {
    held = locked();
    if (held) released = false;
    else freedAt = performance.now();
  });
  listenToMouse(stage, input, act);
}
