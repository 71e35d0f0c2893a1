import {
  choose,
  type Comparison,
  type DepthState,
  type StencilOperation,
  type StencilState,
} from "./state.ts";

// A comparison is the set of orders that pass it, so no pixel has to branch on its kind.
const LESS = 1, EQUAL = 2, GREATER = 4;
const COMPARISONS: Record<Comparison, number> = {
  never: 0,
  less: LESS,
  equal: EQUAL,
  lessEqual: LESS | EQUAL,
  greater: GREATER,
  notEqual: LESS | GREATER,
  greaterEqual: GREATER | EQUAL,
  always: LESS | EQUAL | GREATER,
};

export function passes(orders: number, incoming: number, stored: number): boolean {
  return (orders & (incoming < stored ? LESS : incoming > stored ? GREATER : EQUAL)) !== 0;
}

export interface DepthRule {
  readonly orders: number;
  readonly write: boolean;
  /** Whether depth is 1/w and not z/w. */
  readonly reciprocal: boolean;
}

export function depthRule(state: DepthState = { test: "always", write: false }): DepthRule {
  const reciprocal = choose("depth mode", { "z/w": false, "1/w": true }, state.mode ?? "z/w");
  const test = state.test ?? (reciprocal ? "greater" : "less");
  return {
    orders: choose("depth test", COMPARISONS, test),
    write: state.write ?? true,
    reciprocal,
  };
}

type Operation = (stored: number, reference: number) => number;

const OPERATIONS: Record<StencilOperation, Operation> = {
  keep: (stored: number): number => stored,
  zero: (): number => 0,
  replace: (_stored: number, reference: number): number => reference,
  increment: (stored: number): number => Math.min(stored + 1, 255),
  decrement: (stored: number): number => Math.max(stored - 1, 0),
  invert: (stored: number): number => ~stored,
  incrementWrap: (stored: number): number => stored + 1,
  decrementWrap: (stored: number): number => stored - 1,
};

/** The whole stencil stage as tables, each indexed by the stored value. */
export interface StencilTables {
  /** 1 where the stencil test passes. */
  readonly passing: Uint8Array;
  /** The value to store if either test fails. */
  readonly afterFailure: Uint8Array;
  /** The value to store if both pass. */
  readonly afterPass: Uint8Array;
}

export function stencilTables(state: StencilState): StencilTables {
  const orders = choose("stencil test", COMPARISONS, state.test ?? "always");
  const reference = checkByte("reference", state.reference ?? 0);
  const readMask = checkByte("readMask", state.readMask ?? 255);
  const writeMask = checkByte("writeMask", state.writeMask ?? 255);
  const [fail, depthFail, pass] = [state.fail, state.depthFail, state.pass].map(
    (name: StencilOperation = "keep"): Operation => choose("stencil operation", OPERATIONS, name),
  );
  const passing = new Uint8Array(256);
  const afterFailure = new Uint8Array(256), afterPass = new Uint8Array(256);
  for (let stored = 0; stored < 256; stored++) {
    const passed = passes(orders, reference & readMask, stored & readMask);
    const kept = stored & ~writeMask;
    passing[stored] = passed ? 1 : 0;
    afterFailure[stored] = kept | (passed ? depthFail : fail)(stored, reference) & writeMask;
    afterPass[stored] = kept | pass(stored, reference) & writeMask;
  }
  return { passing, afterFailure, afterPass };
}

function checkByte(name: string, value: number): number {
  if (value === (value & 255)) return value;
  throw new RangeError(`The stencil's ${name} must be a whole number from 0 to 255, not ${value}.`);
}
