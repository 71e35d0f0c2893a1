// What the status line says of a map whose ground loads around the eye.

import type { Loading } from "../frame/streaming/streamer.ts";
import type { Notices } from "./notices.ts";

/** Keeps one notice on what failed, for as long as any ground in sight is missing for it. */
export class LoadingReport {
  readonly #notices: Notices;
  #failure: string | null = null;

  constructor(notices: Notices) {
    this.#notices = notices;
  }

  /** Returns a few words on the work under way, or null if there is none. */
  update({ pending, failure }: Loading): string | null {
    // While a failed tile is tried again, it counts as pending.
    if (this.#failure !== null && failure === null && pending === 0) {
      this.#notices.withdraw(this.#failure);
      this.#failure = null;
    } else if (this.#failure === null && failure !== null) {
      this.#notices.notice(this.#failure = `Some ground is missing or coarse: ${failure}`);
    }
    if (this.#failure !== null) return "ground missing, retrying";
    return pending > 0 ? `loading ${pending}` : null;
  }
}
