// What a thread that starts late must be told. It may start after a long flight, so a notice is kept
// only until another takes its place.
import type { Notice } from "./jobs.ts";

export class Backlog {
  /** In the order in which they are to be told. */
  readonly #notices: Map<string, Notice> = new Map();

  get notices(): Iterable<Notice> {
    return this.#notices.values();
  }

  add(notice: Notice): void {
    const notices = this.#notices;
    switch (notice.kind) {
      case "world":
        for (const [name, { kind }] of notices) if (kind !== "output") notices.delete(name);
        return this.#keep("world", notice);
      case "output":
        return this.#keep(`output ${notice.slot}`, notice);
      case "built":
        return this.#keep(`chunk ${notice.chunk.id}`, notice);
      case "dropped":
        return void notices.delete(`chunk ${notice.id}`);
      case "baking":
        return this.#keep("baking", notice);
      case "baked":
        // Frames go on using this lighting while the next is baked.
        this.#keep("lighting", notices.get("baking")!);
        return this.#keep("baked", notice);
    }
  }

  #keep(name: string, notice: Notice): void {
    this.#notices.delete(name);
    this.#notices.set(name, notice);
  }
}
