import { colorBytes } from "./framebuffer.ts";
import {
  type BlendEquation,
  type BlendFactor,
  type BlendRule,
  type BlendState,
  choose,
} from "./state.ts";

const NAMED: Record<"alpha" | "add", BlendState> = {
  alpha: {
    source: "sourceAlpha",
    destination: "oneMinusSourceAlpha",
    alpha: { source: "one", destination: "oneMinusSourceAlpha" },
  },
  add: { source: "sourceAlpha", destination: "one", alpha: { source: "one", destination: "one" } },
};

// Every factor is one of these terms, or 255 less one of them. Colours take four places each.
const SOURCE = 0, DESTINATION = 4, CONSTANT = 8, SATURATE = 12, ZERO = 16;
const ALPHA = 3;

type Factor = readonly [term: number, perChannel: boolean, inverted: boolean];

const FACTORS: Record<BlendFactor, Factor> = {
  zero: [ZERO, false, false],
  one: [ZERO, false, true],
  sourceColor: [SOURCE, true, false],
  oneMinusSourceColor: [SOURCE, true, true],
  sourceAlpha: [SOURCE + ALPHA, false, false],
  oneMinusSourceAlpha: [SOURCE + ALPHA, false, true],
  destinationColor: [DESTINATION, true, false],
  oneMinusDestinationColor: [DESTINATION, true, true],
  destinationAlpha: [DESTINATION + ALPHA, false, false],
  oneMinusDestinationAlpha: [DESTINATION + ALPHA, false, true],
  constantColor: [CONSTANT, true, false],
  oneMinusConstantColor: [CONSTANT, true, true],
  constantAlpha: [CONSTANT + ALPHA, false, false],
  oneMinusConstantAlpha: [CONSTANT + ALPHA, false, true],
  sourceAlphaSaturate: [SATURATE, true, false],
};

const ADD = 0, SUBTRACT = 1, REVERSE_SUBTRACT = 2, MIN = 3, MAX = 4;
const EQUATIONS: Record<BlendEquation, number> = {
  add: ADD,
  subtract: SUBTRACT,
  reverseSubtract: REVERSE_SUBTRACT,
  min: MIN,
  max: MAX,
};

/** OpenGL's blending, in integers, rounded once. */
export class Blender {
  readonly #terms = new Uint8Array(ZERO + 1);
  /** For each channel: the source's term and inversion, the destination's, and the equation. */
  readonly #plan = new Uint8Array(4 * 5);

  constructor(blend: "alpha" | "add" | BlendState) {
    const state = typeof blend === "string" ? choose("blend", NAMED, blend) : blend;
    this.#terms.set(colorBytes(state.constant ?? [0, 0, 0, 0]), CONSTANT);
    this.#terms[SATURATE + ALPHA] = 255;
    for (let channel = 0; channel < 4; channel++) {
      const rule: BlendRule = channel === ALPHA ? state.alpha ?? state : state;
      this.#plan.set([
        ...planFactor(rule.source, channel),
        ...planFactor(rule.destination, channel),
        choose("blend equation", EQUATIONS, rule.equation ?? "add"),
      ], channel * 5);
    }
  }

  /** Blends the colour at `source[from]` into the one at `destination[to]`. */
  blend(source: Uint8ClampedArray, from: number, destination: Uint8Array, to: number): void {
    const terms = this.#terms, plan = this.#plan;
    const saturate = Math.min(source[from + ALPHA], 255 - destination[to + ALPHA]);
    for (let channel = 0; channel < 4; channel++) {
      terms[SOURCE + channel] = source[from + channel];
      terms[DESTINATION + channel] = destination[to + channel];
    }
    terms[SATURATE] = terms[SATURATE + 1] = terms[SATURATE + 2] = saturate;
    for (let channel = 0, at = 0; channel < 4; channel++, at += 5) {
      const incoming = terms[SOURCE + channel], stored = terms[DESTINATION + channel];
      const equation = plan[at + 4];
      if (equation >= MIN) {
        destination[to + channel] = (incoming < stored) === (equation === MIN) ? incoming : stored;
        continue;
      }
      const a = incoming * (terms[plan[at]] ^ plan[at + 1]);
      const b = stored * (terms[plan[at + 2]] ^ plan[at + 3]);
      const sum = equation === ADD ? a + b : equation === SUBTRACT ? a - b : b - a;
      destination[to + channel] = sum <= 0 ? 0 : sum >= 255 * 255 ? 255 : (sum + 127) / 255 | 0;
    }
  }
}

/** A factor's term, and what to XOR it with: for a byte, `x ^ 255` is `255 − x`. */
function planFactor(name: BlendFactor, channel: number): [number, number] {
  const [term, perChannel, inverted] = choose("blend factor", FACTORS, name);
  return [perChannel ? term + channel : term, inverted ? 255 : 0];
}
