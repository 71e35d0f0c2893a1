// The page's entry point. It fetches the map, then runs the same session as a terminal does.

import { arrive, PATIENCE_MS } from "../../explore/arrival.ts";
import { buildInBackground } from "../../explore/background.ts";
import { Session } from "../../explore/session.ts";
import { defaultThreads, Renderer } from "../../frame/renderer.ts";
import type { Action } from "../../input/events.ts";
import { CAN_SHARE } from "../../core/memory.ts";
import type { World } from "../../scene/world.ts";
import { CanvasDisplay, type Stir } from "./canvas_display.ts";
import { listenToUser } from "./controls.ts";
import { browser } from "./dom.ts";
import { unpackSource } from "../serialise.ts";
import { tilesOfProgram } from "../tiles.ts";
import { ProgramLink } from "./program_link.ts";
import type { FromPage, ToPage, Welcome } from "../protocol.ts";
import { WebMusic } from "./web_music.ts";

const REPORT_MS = 200;

/** Covers the picture with a message, and with a progress bar if there is a share to show. */
function cover(text: string, share?: number): void {
  const { document } = browser;
  document.getElementById("cover").hidden = false;
  document.getElementById("message").textContent = text;
  document.getElementById("progress").hidden = share === undefined;
  document.getElementById("progress").setAttribute("value", String(share ?? 0));
}

async function fetchWorld(onProgress: (share: number) => void): Promise<World> {
  const source = await unpackSource((await fetch("map")).body!, onProgress);
  // Of the tiles, only the facts have crossed.
  const tiles = source.tiles &&
    tilesOfProgram(source.tiles.facts, browser.location.href, source.drape?.picture === null);
  return await buildInBackground({ ...source, tiles });
}

class Page {
  readonly #link: ProgramLink = new ProgramLink(
    (message) => this.#receive(message),
    () => this.#end(null, "The connection to Ridgewalk is lost."),
  );
  readonly #display: CanvasDisplay = new CanvasDisplay(() => this.#stir(), () => this.#uncover());
  #music: WebMusic | null = null;
  #welcome: Welcome | null = null;
  #renderer: Renderer | null = null;
  #session: Session | null = null;
  /** What the program asks for, done in order once the session has started. */
  #chores: Promise<void> = Promise.resolve();
  #reloadFailure: string | null = null;
  #keysReported: number = 0;
  #reporter: ReturnType<typeof setInterval> | undefined;
  #ended: boolean = false;
  /** A reload breaks off whatever is being fetched, which is no failure. */
  #leaving: boolean = false;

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
        return this.#display.refresh();
      case "end":
        return this.#end({ kind: "quit" }, message.text);
    }
  }

  #queue(chore: () => void | Promise<void>): void {
    this.#chores = this.#chores.then(() => this.#ended ? undefined : chore())
      .catch((error) => this.#fail(error));
  }

  async #start(welcome: Welcome): Promise<void> {
    const { resume } = this.#welcome = welcome;
    listenToUser(welcome.explore.keys ?? "arrows", (action) => this.#act(action));
    browser.addEventListener("beforeunload", () => void (this.#leaving = true));
    const music = this.#music = new WebMusic();
    const renderer = this.#renderer = new Renderer({
      threads: CAN_SHARE ? welcome.threads ?? defaultThreads() : 0,
      onFailure: (error: Error): void => this.#fail(error),
    });
    const whole = await fetchWorld((share) => {
      if (!this.#ended) {
        cover(share < 1 ? "Loading the map…" : "Building the landscape…", share);
      }
    });
    const { world, options: explore } = await arrive(whole, welcome.explore, PATIENCE_MS);
    if (this.#ended) return;
    const host = {
      savePicture: this.#link.savePicture.bind(this.#link),
      describePlace: this.#link.describePlace.bind(this.#link),
      setMusic: music.set.bind(music),
    };
    const notices = [...explore.notices ?? [], ...world.notes];
    if (!CAN_SHARE) {
      notices.push("This browser can't share memory, so it draws on one thread.");
    }
    const options = { ...explore, notices };
    const session = new Session({ world, renderer, display: this.#display, host, options, resume });
    this.#session = session;
    this.#reporter = setInterval(() => this.#report(), REPORT_MS);
    browser.addEventListener("pagehide", () => this.#report());
    session.run().catch((error) => this.#fail(error));
  }

  async #replaceWorld(): Promise<void> {
    if (this.#reloadFailure) this.#session?.withdraw(this.#reloadFailure);
    try {
      this.#session?.replaceWorld(await fetchWorld(() => {}));
    } catch (error) {
      this.#reloadFailure = `Keeping the last map: ${(error as Error).message}`;
      this.#session?.notice(this.#reloadFailure);
    }
  }

  #act(action: Action): void {
    this.#session?.act(action);
    // There is no session yet while the map is loading.
    const quit = this.#session?.stopped ??
      (action.kind === "command" && ["quit", "dismiss"].includes(action.command));
    if (quit) this.#end({ kind: "quit" }, "Ridgewalk has ended.");
  }

  #stir(): Stir {
    const view = this.#session!.view();
    return this.#welcome!.explore.still ? "nothing" : view.snow ? "snow" : "water";
  }

  #uncover(): void {
    if (this.#ended) return;
    browser.document.getElementById("cover").hidden = true;
    this.#report();
  }

  #report(): void {
    if (this.#session === null) return;
    const recorded = this.#session.recording()?.keys ?? [];
    // The last key sent may have been moved on since, if it marked a pause.
    const keys = recorded.slice(Math.max(this.#keysReported - 2, 0));
    this.#keysReported = recorded.length;
    const snapshot = this.#session.snapshot();
    this.#link.send({ kind: "report", snapshot, shown: this.#display.shown, keys });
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
    this.#session?.stop();
    this.#report();
    if (farewell) this.#link.send(farewell);
    this.#renderer?.close();
    this.#music?.set(false);
    browser.document.exitPointerLock();
    cover(`${text} You can close this window.`);
    // After the last messages have left.
    if (farewell && this.#welcome?.ownWindow) {
      setTimeout(() => browser.close(), 100);
    }
  }
}

// Importing this file anywhere but in a page does nothing.
if ("document" in globalThis) new Page();
