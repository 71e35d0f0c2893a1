/**
 * A drawing thread. Ridgewalk starts it; there is nothing here to import.
 *
 * @module
 */
import { collectGarbage } from "../../platform/garbage.ts";
import { giveWay } from "../../platform/priority.ts";
import { serveParent } from "../../platform/threads.ts";
import { JobRunner, type Reply } from "./jobs.ts";
import type { Order } from "./pool.ts";

const runner = new JobRunner();
serveParent<Order, Reply>((order, reply) => {
  try {
    if (order === "collect") return collectGarbage();
    if (order === "give way") return giveWay();
    if (order === "answer") return reply(0);
    const result = runner.take(order);
    if (result !== null) reply(result);
  } catch (error) {
    // Left uncaught, it would be printed over the user's screen with its stack.
    reply(error instanceof Error ? error.message : String(error));
  }
});
