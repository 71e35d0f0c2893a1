// An exploration, in a terminal or a window: it routes the user's actions, and lays the status line,
// the help and the tools over the frames of its loop.

import type { Box, Overlay } from "../core/features.ts";
import { wrapText } from "../core/text.ts";
import type { Renderer } from "../frame/renderer.ts";
import type { Whereabouts } from "../geo/place.ts";
import type { Action, Command, Focus } from "../input/events.ts";
import { firstHint, helpLines } from "../input/keymap.ts";
import type { LookKey } from "../options/look.ts";
import { type KeyScheme, SESSION } from "../options/session.ts";
import type { View } from "../scene/view.ts";
import { creditOf, type World } from "../scene/world.ts";
import type { Spot } from "../terrain/query/query.ts";
import { arrive, PATIENCE_MS } from "./arrival.ts";
import { openingNotes } from "./camera/start.ts";
import type { Display, Hud } from "./display.ts";
import { type Checkpoint, Explorer } from "./explorer.ts";
import { Minimap } from "./hud/minimap.ts";
import { GAP, readingsOf } from "./hud/readings.ts";
import { StatusLine } from "./hud/status.ts";
import { LoadingReport } from "./loading_report.ts";
import { type DrawnFrame, Loop } from "./loop.ts";
import { type Notices, replaceNotices, withoutFlags } from "./notices.ts";
import type { ExploreOptions } from "./options.ts";
import type { CameraPath } from "./paths/path.ts";
import { PictureQueue, type SavePicture } from "./picture_queue.ts";
import { Shutter } from "./shutter.ts";
import type { Locate } from "./tools/place_search.ts";
import type { Toggle } from "./tools/settings.ts";
import { type Aim, ON_OFF, Tools } from "./tools/tools.ts";

/** What only the program around a session can do. */
export interface Host {
  readonly savePicture: SavePicture;
  /** May return why there is no sound. */
  setMusic(on: boolean): string | null | void;
  /** Where one of the file's cells is in the world, if that is known yet. */
  describePlace?(col: number, row: number): Whereabouts | null;
  /** Without it, only names and cells can be gone to. */
  readonly locate?: Locate;
  /**
   * For a page with no program behind it. Esc calls this and ends nothing, and notices don't name
   * flags that the reader has no way to give.
   */
  leave?(): void;
}

/** Plain data on where a session is. */
export interface Snapshot extends Checkpoint {
  readonly music: boolean;
  readonly minimap: boolean;
  /** Every notice so far, to be repeated at exit. */
  readonly notices: readonly string[];
}

export interface SessionSetup {
  readonly world: World;
  /** The session loads its worlds into it, but leaves it open. */
  readonly renderer:
    & Pick<Renderer, "load" | "draw" | "revision">
    & Partial<Pick<Renderer, "loading" | "notes">>;
  readonly display: Display;
  readonly host: Host;
  readonly options: ExploreOptions;
  /** Carries on from here, as after reloading a page. */
  readonly resume?: Snapshot;
}

const SAVING = "Saving a picture…";
const HELP_COLUMNS = 76;
const HELP_ROWS = 21;

export class Session implements Notices {
  /** Without the first world, whose memory must go when it is replaced. */
  readonly #setup: Omit<SessionSetup, "world">;
  readonly #explorer: Explorer;
  readonly #tools: Tools;
  readonly #keys: KeyScheme;
  readonly #status: StatusLine;
  readonly #notices: Set<string>;
  readonly #pictures: PictureQueue;
  readonly #loading: LoadingReport = new LoadingReport(this);
  readonly #shutter: Shutter;
  readonly #loop: Loop;
  #world: World;
  #minimap: Minimap | null;
  #music: boolean;
  #musicHinted: boolean = false;
  #help: boolean = false;

  /** No closure here may hold `world`, so methods are bound instead. */
  constructor({ world, ...setup }: SessionSetup) {
    const { renderer, display, host, options, resume } = this.#setup = setup;
    this.#keys = options.keys ?? SESSION.keys.default;
    this.#pictures = new PictureQueue(host.savePicture, this.notice.bind(this));
    this.#shutter = new Shutter(this.#pictures);
    this.#world = world;
    this.#explorer = new Explorer(world, options, resume);
    const credit = creditOf(world);
    const opening = resume
      ? []
      : [...credit, ...options.notices ?? [], ...openingNotes(world, options)]
        .map(host.leave ? withoutFlags : String).filter(Boolean);
    this.#notices = new Set(resume?.notices ?? opening);
    const hints = [display.ownHint ?? firstHint(this.#keys, !host.leave), display.hint];
    this.#status = new StatusLine(hints.filter(Boolean).join(GAP), opening, credit[0]);
    this.#minimap = resume?.minimap ?? options.minimap ? new Minimap() : null;
    this.#music = resume?.music ?? options.music ?? false;
    this.#tools = new Tools({
      explorer: this.#explorer,
      keys: this.#keys,
      toggles: this.#toggles(),
      locate: host.locate?.bind(host),
      world: this.#currentWorld.bind(this),
      press: this.#press.bind(this),
      prepare: this.#prepare.bind(this),
      say: this.#say.bind(this),
    });
    this.#loop = new Loop({
      explorer: this.#explorer,
      renderer,
      display,
      hudState: this.#hudState.bind(this),
      show: this.#show.bind(this),
      onCatchUp: this.#status.advance.bind(this.#status),
      onTurn: this.#onTurn.bind(this),
    });
    renderer.load(world);
  }

  #currentWorld(): World {
    return this.#world;
  }

  #toggles(): Toggle[] {
    const { rig } = this.#explorer;
    const toggle = (command: Command, help: string, on: () => boolean): Toggle => (
      { command, help, choices: ON_OFF, value: (): string => ON_OFF[+on()] }
    );
    const modes = ["walk", "fly", ...rig.enclosed ? [] : ["orbit"]];
    return [
      { command: "view", help: "how the camera moves", choices: modes, value: () => rig.mode },
      toggle("minimap", "a map in the corner", () => this.#minimap !== null),
      toggle("music", "play music", () => this.#music),
    ];
  }

  /** A map in chunks is surveyed around a new place, as it was around the start. */
  async #prepare(spot: Spot | null): Promise<void> {
    const world = this.#world, explorer = this.#explorer;
    if (!world.loaded) return;
    const { route: _route, around: _around, ...start } = explorer.options;
    const water = explorer.look.water === world.defaults.water ? undefined : "off";
    const wanted: ExploreOptions = spot ? { goto: [spot.col, spot.row], water } : start;
    const { world: there, options } = await arrive(world, wanted, PATIENCE_MS);
    if (this.#world !== world || this.#loop.stopped) return;
    this.replaceWorld(there);
    if (options.water !== wanted.water) explorer.set("water", null);
  }

  /** What takes the keys now. */
  get focus(): Focus {
    return this.#help ? "picture" : this.#tools.focus;
  }

  get stopped(): boolean {
    return this.#loop.stopped;
  }

  view(): View {
    return this.#explorer.view;
  }

  snapshot(): Snapshot {
    const minimap = this.#minimap !== null;
    return { ...this.#explorer.progress, music: this.#music, minimap, notices: [...this.#notices] };
  }

  /** The exploration so far, complete at any moment; null unless the options ask for it. */
  recording(): CameraPath | null {
    return this.#explorer.recording;
  }

  notice(text: string): void {
    this.#notices.add(text);
    this.#status.notice(text, this.#loop.elapsed);
  }

  withdraw(text: string): void {
    this.#notices.delete(text);
    this.#status.withdraw(text, this.#loop.elapsed);
  }

  replaceWorld(world: World): void {
    this.#setup.renderer.load(world);
    this.#explorer.replaceSite(world);
    replaceNotices(this, this.#world.notes, world.notes);
    this.#world = world;
    this.refresh();
  }

  /** Lays one more overlay over the others, as `placeOverlay` gives it. The camera stays. */
  addOverlay(overlay: Overlay): void {
    this.#world = { ...this.#world, overlays: [...this.#world.overlays, overlay] };
    this.#setup.renderer.load(this.#world);
    this.refresh();
  }

  /** In orbit, brings these cells into view. A walker or a flyer stays where they are. */
  async showArea(box: Box): Promise<void> {
    const { rig } = this.#explorer;
    if (rig.mode !== "orbit") return;
    const [from, to] = [0, 2].map((at) =>
      rig.land.nearestInside({ col: box[at], row: box[at + 1] })
    );
    const middle = { col: (from.col + to.col) / 2, row: (from.row + to.row) / 2 };
    await this.#prepare(middle);
    this.#explorer.showArea(middle, [from.col, from.row, to.col, to.row]);
  }

  /** Asks for a frame although the view is the same. */
  refresh(): void {
    this.#loop.refresh();
  }

  stop(): void {
    this.#loop.stop();
    this.#shutter.release();
  }

  act(action: Action): void {
    if (this.#loop.stopped) return;
    // Steps that are due happened before this action, however late a slow frame makes them.
    this.#loop.catchUp();
    const idle = action.kind === "point";
    if (idle ? action.at : action.kind !== "blur") this.#status.dropHint(this.#loop.elapsed, idle);
    this.#say(
      action.kind === "command" && this.#command(action.command) ||
        this.#tools.act(action) || this.#explorer.act(action),
    );
    this.#setup.display.showDialog?.(this.#tools.dialog);
  }

  #quit(): void {
    const { leave } = this.#setup.host;
    if (leave) leave();
    else this.stop();
  }

  /** Gives a live option a value. */
  set(key: LookKey, value: unknown): void {
    this.#explorer.set(key, value);
  }

  #press(command: Command): void {
    this.act({ kind: "command", command });
  }

  #say(text: string | null): void {
    if (text) this.#status.flash(text, this.#loop.elapsed);
  }

  /** Carries out the commands that leave the view alone. Returns what to say of one. */
  #command(command: Command): string | null {
    if (command === "quit") this.#quit();
    else if (command === "dismiss") {
      if (!this.#help && !this.#tools.dismiss()) this.#quit();
      this.#help = false;
    } else if (command === "help") this.#help = !this.#help;
    else if (["settings", "find", "mark"].includes(command)) this.#help = false;
    else if (command === "minimap") {
      this.#minimap = this.#minimap ? null : new Minimap();
    } else if (command === "picture") return this.#shutter.press(this.view()) ? SAVING : null;
    else if (command === "music") return this.#setMusic(!this.#music);
    else if (command === "display") {
      const mode = this.#setup.display.nextMode?.();
      return mode ? `display ${mode}` : "display modes are for terminals";
    }
    return null;
  }

  #setMusic(on: boolean): string | null {
    this.#music = on;
    const hint = this.#setup.host.setMusic(on);
    if (!on || !hint || this.#musicHinted) return `music ${on ? "on" : "off"}`;
    this.#musicHinted = true;
    this.#status.notice(hint, this.#loop.elapsed);
    return null;
  }

  /** Tells of the work under way, and of what drawing has had to guess. */
  #report(): void {
    const { loading, notes = [] } = this.#setup.renderer;
    for (const note of notes) if (!this.#notices.has(note)) this.notice(note);
    const ground = loading ? this.#loading.update(loading) : null;
    this.#status.activity = this.#pictures.busy ? SAVING : ground;
  }

  /**
   * Runs until the user quits or `stop` is called. It doesn't wait for a frame that is being drawn:
   * closing the renderer ends that.
   */
  async run(): Promise<void> {
    if (this.#music) this.#setMusic(true);
    await this.#loop.run();
    await this.#pictures.close();
  }

  #onTurn(): void {
    this.#shutter.releaseIfDue();
    this.#report();
  }

  #hudState(): unknown {
    const minimap = this.#minimap !== null;
    return [this.#status.state, this.#help, minimap, this.#mode(), this.#tools.state];
  }

  #show({ frame, view, size, drawMs }: DrawnFrame, fps: number): void {
    this.#report();
    const aim = this.#tools.draw(frame, size.pixelAspect ?? 1, view, this.#mode() === "play");
    this.#minimap?.draw(
      frame,
      size,
      this.#explorer.rig.land,
      view,
      this.#setup.renderer.loading?.pending,
    );
    this.#setup.display.show(
      frame,
      { ...this.#hud(view, aim, fps), sightings: frame.sightings },
      drawMs,
    );
    this.#shutter.announced();
  }

  #mode(): string {
    const { playing, mode } = this.#explorer.progress;
    return playing ? "play" : mode;
  }

  #hud({ camera, water, block }: View, { card, ...aim }: Aim, fps: number): Hud {
    const { rig } = this.#explorer, { focus } = aim;
    const whereabouts = focus && this.#setup.host.describePlace?.(focus.col, focus.row) || null;
    this.#status.pointing = aim.pointing ?? false;
    const readings = readingsOf({
      mode: this.#mode(),
      camera,
      land: rig.land,
      ...aim,
      orbiting: block,
      water: focus ? rig.waterAt(focus, water) : -Infinity,
      whereabouts,
      fps,
    });
    return {
      status: (columns: number): string => this.#status.text(readings, columns),
      help: this.#help ? this.#helpLines() : null,
      dialog: this.#tools.dialog,
      measure: card(whereabouts?.north ?? 0),
    };
  }

  /** The keys, and below them as many of the notices as fit. */
  #helpLines(): string[] {
    const keys = helpLines(this.#keys, this.#explorer.rig.mode === "orbit");
    const notices = [...this.#notices].flatMap((text) => wrapText(text, HELP_COLUMNS));
    return [...keys, ...notices.length > 0 ? ["", ...notices] : []].slice(0, HELP_ROWS);
  }
}
