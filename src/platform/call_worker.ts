/**
 * A thread that makes one call. Ridgewalk starts it; there is nothing here to import.
 *
 * @module
 */
import { type Call, type Outcome, serveParent } from "./threads.ts";

serveParent<Call, Outcome>(async ({ module, name, args }, reply) => {
  try {
    reply({ value: await (await import(module))[name](...args) });
  } catch (error) {
    const { name, message } = error instanceof Error ? error : new Error(String(error));
    reply({ name, message });
  }
});
