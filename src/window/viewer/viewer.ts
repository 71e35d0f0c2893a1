// A landscape that is explored in a canvas, by the same session as in a terminal. The window, the
// exported page and `mount` differ only in where its world comes from.

import { arrive, PATIENCE_MS } from "../../explore/arrival.ts";
import type { ExploreOptions } from "../../explore/options.ts";
import { type Host, Session, type Snapshot } from "../../explore/session.ts";
import type { Action } from "../../input/events.ts";
import type { KeyScheme } from "../../options/session.ts";
import type { View } from "../../scene/view.ts";
import type { World } from "../../scene/world.ts";
import { CanvasDisplay, type Stir } from "./canvas_display.ts";
import { listenToUser } from "../ui/controls.ts";
import { downloadPicture } from "./download.ts";
import { browser } from "../ui/dom.ts";
import type { Stage } from "../ui/stage.ts";
import { PageRenderer } from "./page_renderer.ts";
import { WebMusic } from "./web_music.ts";

export interface ViewerSetup {
  readonly stage: Stage;
  /** Without `savePicture`, a picture is drawn in the page and downloaded. */
  readonly host: Partial<Omit<Host, "setMusic" | "leave">>;
  readonly keys?: KeyScheme;
  /** Default: as many as suit the machine. */
  readonly threads?: number;
  /** Starts a worker that runs worker.ts, where that isn't a file of its own. */
  readonly startWorker?: () => Worker;
  /** The user has quit. Without this, Esc only takes the focus off the picture. */
  onQuit?(): void;
  /** Default: the picture is covered with the cause. */
  onFailure?(error: unknown): void;
}

export class CanvasViewer {
  readonly display: CanvasDisplay;
  readonly renderer: PageRenderer;
  /** Null while the first map loads. Each map that is shown has its own. */
  session: Session | null = null;
  readonly #setup: ViewerSetup;
  readonly #music: WebMusic;
  #options: ExploreOptions = {};
  #running: Promise<void> = Promise.resolve();
  #stopped: boolean = false;

  constructor(setup: ViewerSetup) {
    const { stage, keys = "arrows", threads, startWorker } = this.#setup = setup;
    const act = this.#act.bind(this), view = (): View => this.session!.view();
    const stir = (): Stir => this.#options.still ? "nothing" : view().snow ? "snow" : "water";
    this.display = new CanvasDisplay(stage, stir, view, act);
    this.renderer = new PageRenderer(threads, this.fail.bind(this), startWorker);
    this.#music = new WebMusic(stage);
    listenToUser(stage, keys, act);
  }

  /** Explores a world that `renderer` has built, in place of any other. Resolves once it is seen. */
  async show(whole: World, explore: ExploreOptions, resume?: Snapshot): Promise<void> {
    const { world, options } = await arrive(whole, explore, PATIENCE_MS);
    this.session?.stop();
    await this.#running;
    if (this.#stopped) return;
    const { stage, host, onQuit } = this.#setup, { renderer, display } = this;
    this.#options = options;
    this.#music.set(false);
    this.session = new Session({
      world,
      renderer,
      display,
      host: {
        savePicture: (view) => downloadPicture(renderer, view, options),
        ...host,
        setMusic: (on) => this.#music.set(on),
        leave: onQuit ? undefined : () => stage.canvas.blur(),
      },
      options: { ...options, notices: [...options.notices ?? [], ...world.notes] },
      resume,
    });
    const seen = new Promise<void>((resolve) => display.onNextFrame(resolve));
    const running = this.session.run();
    this.#running = running.catch(this.fail.bind(this));
    await Promise.race([seen, running]);
    if (!this.#stopped) stage.uncover();
  }

  #act(action: Action): void {
    this.session?.act(action);
    const mayQuit = action.kind === "command" && ["quit", "dismiss"].includes(action.command);
    if (mayQuit && this.session?.stopped !== false) this.#setup.onQuit?.();
  }

  fail(error: unknown): void {
    const { stage, onFailure } = this.#setup;
    if (onFailure) return onFailure(error);
    if (this.#stopped) return;
    this.stop();
    stage.cover(`This map can't be shown. ${error instanceof Error ? error.message : error}`);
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
}
