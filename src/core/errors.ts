/** A fault in what the user gave. Its message names the cause and the way out; exit status 1. */
export class InputError extends Error {
  /** "InputError". */
  override name: string = "InputError";
}

/** A flag, or a mix of flags, that makes no sense; exit status 2. */
export class UsageError extends InputError {
  override name: string = "UsageError";
}

/** Puts where a fault in the input lies, such as a file's name, before its message. */
export function located(error: unknown, where: string): unknown {
  if (error instanceof InputError) error.message = `${where}: ${error.message}`;
  return error;
}
