// Options that matter only while somebody explores, in a terminal or a window alike.

import { FROM_MAP, type Option, type ValuesOf } from "./option.ts";
import * as is from "./values.ts";

export const KEY_SCHEMES = ["arrows", "wasd"] as const;
export type KeyScheme = typeof KEY_SCHEMES[number];

export const SESSION = {
  music: {
    stage: "session",
    group: "Winter",
    help: "play Jingle Bells while exploring, in any season",
    negation: "no music, even with --winter",
  },
  speed: {
    stage: "session",
    group: "Camera and walker",
    takes: ["SPEED", is.POSITIVE],
    help: "top walking speed, in ground units a second",
    otherwise: FROM_MAP,
  },
  keys: {
    stage: "session",
    group: "Camera and walker",
    takes: ["arrows|wasd", is.oneOf(KEY_SCHEMES)],
    help: "the keys that move",
    default: "arrows",
  },
  mouseSensitivity: {
    stage: "session",
    group: "Camera and walker",
    takes: ["K", is.between(0, 100)],
    help: "multiply the turn that the mouse makes",
    default: 1,
  },
  minimap: {
    stage: "session",
    group: "Exploring",
    help: "start with the minimap shown",
  },
} as const satisfies Record<string, Option>;

export type SessionOptions = ValuesOf<typeof SESSION>;
