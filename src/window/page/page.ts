// The window's entry point. It fetches the map from the program, and reports back to it.

import { boxOf } from "../../core/features.ts";
import { CAN_SHARE } from "../../core/memory.ts";
import type { Session } from "../../explore/session.ts";
import type { WorldSource } from "../../terrain/source.ts";
import type { DropOutcome } from "../drop.ts";
import type { FromPage, ToPage, Welcome } from "../protocol.ts";
import { unpackSource } from "../serialise.ts";
import { tilesOfProgram } from "../tiles.ts";
import { browser } from "../ui/dom.ts";
import { listenForFiles } from "./opener.ts";
import { ProgramLink } from "./program_link.ts";
import { Stage } from "../ui/stage.ts";
import { CanvasViewer } from "../viewer/viewer.ts";

const REPORT_MS = 200;
const ONE_THREAD = "This browser can't share memory, so it draws on one thread.";

async function fetchSource(onProgress?: (share: number) => void): Promise<WorldSource> {
  const source = await unpackSource((await fetch("map")).body!, onProgress);
  // Of the tiles, only the facts have crossed.
  const tiles = source.tiles &&
    tilesOfProgram(source.tiles.facts, browser.location.href, source.drape?.picture === null);
  return { ...source, tiles };
}

class Page {
  readonly #link: ProgramLink = new ProgramLink(
    (message) => this.#receive(message),
    () => this.#end(null, "The connection to Ridgewalk is lost."),
  );
  readonly #stage: Stage = new Stage(browser.document.getElementById("picture"), false);
  #welcome: Welcome | null = null;
  #viewer: CanvasViewer | null = null;
  /** What the program asks for, done in order once the session has started. */
  #chores: Promise<void> = Promise.resolve();
  #reloadFailure: string | null = null;
  #keysReported: number = 0;
  #reporter: ReturnType<typeof setInterval> | undefined;
  #ended: boolean = false;
  /** A reload breaks off whatever is being fetched, which is no failure. */
  #leaving: boolean = false;

  get #session(): Session | null {
    return this.#viewer?.session ?? null;
  }

  #receive(message: ToPage): void {
    switch (message.kind) {
      case "welcome":
        return this.#queue(() => this.#start(message));
      case "notice":
        return this.#queue(() => this.#session?.notice(message.text));
      case "withdraw":
        return this.#queue(() => this.#session?.withdraw(message.text));
      case "changed":
        return this.#queue(() => this.#replaceWorld());
      case "place":
        return this.#viewer?.display.refresh();
      case "end":
        return this.#end({ kind: "quit" }, message.text);
    }
  }

  #queue(chore: () => void | Promise<void>): void {
    this.#chores = this.#chores.then(() => this.#ended ? undefined : chore())
      .catch((error) => this.#fail(error));
  }

  async #start(welcome: Welcome): Promise<void> {
    const { explore, threads, resume } = this.#welcome = welcome;
    browser.addEventListener("beforeunload", () => void (this.#leaving = true));
    const viewer = this.#viewer = new CanvasViewer({
      stage: this.#stage,
      host: {
        savePicture: this.#link.savePicture.bind(this.#link),
        describePlace: this.#link.describePlace.bind(this.#link),
        locate: this.#link.locate.bind(this.#link),
      },
      keys: explore.keys,
      threads,
      onQuit: () => this.#end({ kind: "quit" }, "Ridgewalk has ended."),
      onFailure: (error) => this.#fail(error),
    });
    listenForFiles(this.#stage, this.#queue.bind(this), this.#showDropped.bind(this));
    const source = await fetchSource((share) => {
      const text = share < 1 ? "Loading the map…" : "Building the landscape…";
      if (!this.#ended) this.#stage.cover(text, share);
    });
    const notices = [...explore.notices ?? [], ...CAN_SHARE ? [] : [ONE_THREAD]];
    this.#reporter = this.#ended ? undefined : setInterval(() => this.#report(), REPORT_MS);
    browser.addEventListener("pagehide", () => this.#report());
    await viewer.show(await viewer.renderer.build(source), { ...explore, notices }, resume);
    this.#report();
  }

  /** Shows what the program has made of dropped files. */
  async #showDropped({ map, draped, overlays, notes }: DropOutcome): Promise<void> {
    const viewer = this.#viewer!;
    if (map || draped) {
      const world = await viewer.renderer.build(await fetchSource());
      if (map) {
        browser.document.title = map.title;
        await viewer.show(world, map.explore);
      } else this.#session!.replaceWorld(world);
    } else for (const overlay of overlays) this.#session!.addOverlay(overlay);
    const parts = overlays.flatMap(({ features }) => features.flatMap(({ parts }) => parts));
    if (parts.length > 0) await this.#session!.showArea(boxOf(parts));
    for (const note of notes.toReversed()) this.#session!.notice(note);
  }

  async #replaceWorld(): Promise<void> {
    if (this.#reloadFailure) this.#session?.withdraw(this.#reloadFailure);
    try {
      const world = await this.#viewer!.renderer.build(await fetchSource());
      this.#session?.replaceWorld(world);
    } catch (error) {
      this.#reloadFailure = `Keeping the last map: ${(error as Error).message}`;
      this.#session?.notice(this.#reloadFailure);
    }
  }

  #report(): void {
    if (this.#session === null) return;
    const recorded = this.#session.recording()?.keys ?? [];
    // The last key sent may have been moved on since, if it marked a pause.
    const keys = recorded.slice(Math.max(this.#keysReported - 2, 0));
    this.#keysReported = recorded.length;
    const snapshot = this.#session.snapshot();
    this.#link.send({ kind: "report", snapshot, shown: this.#viewer!.display.shown, keys });
  }

  #fail(error: unknown): void {
    if (this.#leaving) return;
    const cause = error instanceof Error ? error.message : String(error);
    this.#end({ kind: "failed", text: cause }, cause);
  }

  /** There is no farewell if the socket has closed, as it may on the way to a reload. */
  #end(farewell: FromPage | null, text: string): void {
    if (this.#ended) return;
    this.#ended = true;
    clearInterval(this.#reporter);
    this.#viewer?.stop();
    this.#report();
    if (farewell) this.#link.send(farewell);
    this.#stage.cover(`${text} You can close this window.`);
    // After the last messages have left.
    if (farewell && this.#welcome?.ownWindow) {
      setTimeout(() => browser.close(), 100);
    }
  }
}

// Importing this file anywhere but in a page does nothing.
if ("document" in globalThis) new Page();
