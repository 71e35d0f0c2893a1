/**
 * A drawing thread. Ridgewalk starts it; there is nothing here to import.
 *
 * @module
 */
import { type Job, JobRunner, type Notice, type Reply } from "./jobs.ts";

const scope = globalThis as unknown as {
  onmessage: (event: MessageEvent<Notice | Job>) => void;
  postMessage(reply: Reply): void;
};

const runner = new JobRunner();
scope.onmessage = (event: MessageEvent<Notice | Job>): void => {
  try {
    const milliseconds = runner.take(event.data);
    if (milliseconds !== null) scope.postMessage(milliseconds);
  } catch (error) {
    // Left uncaught, it would be printed over the user's screen with its stack.
    scope.postMessage(error instanceof Error ? error.message : String(error));
  }
};
