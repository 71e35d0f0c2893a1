// A landscape that is explored in a canvas, by the same session as in a terminal. The window, the
// exported page and `mount` differ only in where its world comes from.

import { arrive, PATIENCE_MS } from "../../explore/arrival.ts";
import type { ExploreOptions } from "../../explore/options.ts";
import { type Host, Session, type Snapshot } from "../../explore/session.ts";
import type { Action } from "../../input/events.ts";
import type { KeyScheme } from "../../options/session.ts";
import type { WorldSource } from "../../terrain/source.ts";
import { CanvasDisplay, type Stir } from "./canvas_display.ts";
import { listenToUser } from "./controls.ts";
import { browser } from "./dom.ts";
import type { Stage } from "./stage.ts";
import { PageRenderer } from "./page_renderer.ts";
import { WebMusic } from "./web_music.ts";

export interface ViewerSetup {
  readonly stage: Stage;
  readonly host: Omit<Host, "setMusic">;
  readonly keys?: KeyScheme;
  /** Default: as many as suit the machine. */
  readonly threads?: number;
  /** The first frame of a map is on the canvas. */
  onShown?(): void;
  /** The user has quit. */
  onQuit?(): void;
  onFailure(error: unknown): void;
}

export class Viewer {
  readonly display: CanvasDisplay;
  readonly renderer: PageRenderer;
  /** Null while the first map loads. Each map that is shown has its own. */
  session: Session | null = null;
  readonly #setup: ViewerSetup;
  readonly #music: WebMusic;
  #still: boolean = false;
  #running: Promise<void> = Promise.resolve();
  #stopped: boolean = false;

  constructor(setup: ViewerSetup) {
    const { stage, keys = "arrows", threads, onFailure } = this.#setup = setup;
    this.display = new CanvasDisplay(stage, () => this.#stir(), (action) => this.act(action));
    this.renderer = new PageRenderer(threads, onFailure);
    this.#music = new WebMusic(stage);
    listenToUser(stage, keys, (action) => this.act(action));
  }

  /** Starts to explore a map, in place of any other. */
  async show(source: WorldSource, explore: ExploreOptions, resume?: Snapshot): Promise<void> {
    const whole = await this.renderer.build(source);
    const { world, options } = await arrive(whole, explore, PATIENCE_MS);
    this.session?.stop();
    await this.#running;
    if (this.#stopped) return;
    const { stage, host, onShown, onFailure } = this.#setup, { renderer, display } = this;
    const notices = [...options.notices ?? [], ...world.notes];
    this.#still = options.still ?? false;
    this.#music.set(false);
    this.session = new Session({
      world,
      renderer,
      display,
      host: { ...host, setMusic: (on) => this.#music.set(on) },
      options: { ...options, notices },
      resume,
    });
    display.onNextFrame(() => {
      stage.uncover();
      onShown?.();
    });
    this.#running = this.session.run().catch(onFailure);
  }

  act(action: Action): void {
    this.session?.act(action);
    const mayQuit = action.kind === "command" && ["quit", "dismiss"].includes(action.command);
    if (mayQuit && this.session?.stopped !== false) this.#setup.onQuit?.();
  }

  /** Ends the session and its threads. The stage stays. */
  stop(): void {
    this.#stopped = true;
    this.session?.stop();
    this.renderer.close();
    this.#music.set(false);
    const { document } = browser;
    if (document.pointerLockElement === this.#setup.stage.canvas) document.exitPointerLock();
  }

  #stir(): Stir {
    return this.#still ? "nothing" : this.session!.view().snow ? "snow" : "water";
  }
}
