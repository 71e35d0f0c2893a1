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
  /** Closes the help, or else quits. */
  | "dismiss"
  | "music"
  | "view"
  | "summit"
  | "faster"
  | "slower"
  | "minimap"
  | "display"
  /** Moves an option to its next choice, or steps its number. */
  | LookKey
  | `${LookKey}${"Down" | "Up"}`;

/** What the user did, whichever terminal or window it came from. */
export type Action =
  | { readonly kind: "hold"; readonly move: Move; readonly down: boolean }
  | { readonly kind: "command"; readonly command: Command }
  /** The pointer moved right and down by these shares of the picture's height. */
  | { readonly kind: "look"; readonly dx: number; readonly dy: number }
  /** Focus was lost: nothing is held any more. */
  | { readonly kind: "blur" };
