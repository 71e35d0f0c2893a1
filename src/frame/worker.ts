/**
 * A drawing thread. Ridgewalk starts it; there is nothing here to import.
 *
 * @module
 */
import { Hand, type Job, type Notice } from "./jobs.ts";

const scope = globalThis as unknown as {
  onmessage: (event: MessageEvent<Notice | Job>) => void;
  postMessage(milliseconds: number): void;
};

const hand = new Hand();
scope.onmessage = (event: MessageEvent<Notice | Job>): void => {
  const milliseconds = hand.take(event.data);
  if (milliseconds !== null) scope.postMessage(milliseconds);
};
