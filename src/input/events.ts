import type { LookKey } from "../options/look.ts";

/** What a key does for as long as it is held. */
export type Move =
  | "forward"
  | "back"
  | "left"
  | "right"
  | "turnLeft"
  | "turnRight"
  | "lookUp"
  | "lookDown";

/** What a key does once. */
export type Command =
  | "autoWalk"
  | "help"
  | "picture"
  | "quit"
  /** Closes whatever is open, or else quits. */
  | "dismiss"
  | "music"
  | "view"
  | "summit"
  | "faster"
  | "slower"
  | "minimap"
  | "display"
  | "settings"
  /** Asks for a place to go to. */
  | "find"
  /** Goes to what is pointed at. */
  | "go"
  | "home"
  | "mark"
  | "crosshair"
  /** Moves an option to its next choice, or steps its number. */
  | LookKey
  | `${LookKey}${"Down" | "Up"}`;

/** Shares of the picture's width and height, from its top left corner. */
export type ScreenPoint = readonly [number, number];

export const MIDDLE: ScreenPoint = [0.5, 0.5];

/** In orbit, "faster" divides the distance by this, and "slower" multiplies it. */
export const ZOOM_NOTCH = 1.25;

/** What takes the keys: a list takes the arrows and Enter, and a line of text takes them all. */
export type Focus = "picture" | "list" | "text";

export type EditKey = "up" | "down" | "left" | "right" | "enter" | "backspace" | "clear";

/** What the user did, whichever terminal or window it came from. */
export type Action =
  | { readonly kind: "hold"; readonly move: Move; readonly down: boolean }
  /** `at` is where the pointer was, if the command came from it. */
  | { readonly kind: "command"; readonly command: Command; readonly at?: ScreenPoint }
  /** The pointer moved right and down by these shares of the picture's height. */
  | { readonly kind: "look"; readonly dx: number; readonly dy: number }
  /** The pointer is here with no button down, or has left. */
  | { readonly kind: "point"; readonly at: ScreenPoint | null }
  /** The pointer dragged the map. Out of orbit, it looks. */
  | { readonly kind: "pan"; readonly from: ScreenPoint; readonly to: ScreenPoint }
  | { readonly kind: "edit"; readonly key: EditKey }
  /** Adds to the open line of text or, with `whole`, replaces it. */
  | { readonly kind: "type"; readonly text: string; readonly whole?: boolean }
  /** Takes one of the places that are offered. */
  | { readonly kind: "choose"; readonly index: number }
  /** Gives a row of the settings panel a value. */
  | { readonly kind: "set"; readonly name: string; readonly text: string }
  /** Focus was lost: nothing is held any more. */
  | { readonly kind: "blur" };
