// The page's keyboard, wheel and pointer.

import { DomInput } from "../../input/dom.ts";
import type { Action } from "../../input/events.ts";
import type { KeyScheme } from "../../options/session.ts";
import { browser, type Canvas } from "./dom.ts";

/** Some browsers pass on the Esc that freed the pointer. One this soon after doesn't quit. */
const SAME_ESCAPE_MS = 100;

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

export function listenToUser(keys: KeyScheme, act: (action: Action) => void): void {
  const { document } = browser;
  const canvas = document.getElementById("picture");
  const input = new DomInput(keys, act);
  const locked = (): boolean => document.pointerLockElement !== null;
  /** Whether the lock is held as far as we have been told, and whether we let it go ourselves. */
  let held = false, released = false;
  let freedAt = -Infinity;

  browser.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && locked()) {
      released = true;
      document.exitPointerLock();
    } else if (event.key === "Escape" && !released && (held || justFreed())) {
      freedAt = -Infinity;
    } else if (input.keyDown(event)) event.preventDefault();
  });
  const justFreed = (): boolean => performance.now() - freedAt < SAME_ESCAPE_MS;
  browser.addEventListener("keyup", (event) => input.keyUp(event));
  browser.addEventListener("blur", () => input.blur());
  document.addEventListener("pointerlockchange", () => {
    held = locked();
    if (held) released = false;
    else freedAt = performance.now();
  });
  canvas.addEventListener("mousedown", () => locked() || lockPointer(canvas));
  canvas.addEventListener("mousemove", ({ movementX, movementY, buttons }) => {
    if (!locked() && buttons === 0 || movementX === 0 && movementY === 0) {
      return;
    }
    act({ kind: "look", dx: movementX / browser.innerHeight, dy: movementY / browser.innerHeight });
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    input.wheel(event.deltaY, event.deltaMode);
  }, { passive: false });
}
