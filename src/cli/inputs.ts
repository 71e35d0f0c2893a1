import { UsageError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import type { Invocation } from "./arguments.ts";
import { inputsOf } from "./files/inputs.ts";

function isSameFile(one: string, other: string): boolean {
  try {
    return Deno.realPathSync(one) === Deno.realPathSync(other);
  } catch {
    return false; // One of them isn't there.
  }
}

export function refuseToOverwriteInput(invocation: Invocation, flag: string, output: string): void {
  if (inputsOf(invocation).some((input) => isSameFile(input, output))) {
    throw new UsageError(
      `${flag} ${printable(output)} would replace an input; choose another name`,
    );
  }
}
