import { openPlayer } from "../../audio/player.ts";
import { arrive, PATIENCE_MS } from "../../explore/arrival.ts";
import { buildInBackground } from "../../explore/background.ts";
import { Session } from "../../explore/session.ts";
import { startView } from "../../explore/camera/start.ts";
import { defaultThreads, Renderer } from "../../frame/renderer.ts";
import { locatePlace } from "../../geo/place.ts";
import type { Action, Focus } from "../../input/events.ts";
import type { WorldSource } from "../../terrain/source.ts";
import type { View } from "../../scene/view.ts";
import { buildWorld } from "../../scene/world.ts";
import { openTerminal } from "../../terminal/terminal.ts";
import { failOnUncaughtErrors } from "../exit.ts";
import { silence } from "../messages.ts";
import type { Options } from "../../options/table.ts";
import type { DescribePlace, Exploration, Frontend } from "./frontend.ts";
import { savePicture } from "./pictures.ts";
import type { Scene } from "../scene.ts";
import { isTerminal } from "../../platform/process/console.ts";
import { isDenoQuiet } from "../../platform/process/launch.ts";
import { type EndSignal, onEndSignal } from "../../platform/process/signals.ts";
import type { Invocation } from "../arguments.ts";

export class TerminalFrontend implements Frontend {
  readonly #options: Options;
  readonly #displayGiven: boolean;
  readonly #renderer: Renderer;
  #session: Session | null = null;
  #signal: EndSignal | null = null;
  #failure: Error | null = null;

  constructor({ options, given }: Invocation) {
    this.#displayGiven = given.has("display");
    this.#options = options;
    this.#renderer = new Renderer({
      threads: options.threads ?? defaultThreads(),
      staggered: isDenoQuiet(),
      onFailure: (error: Error): void => {
        this.#failure = error;
        this.#session?.stop();
      },
    });
  }

  #end(why: EndSignal): void {
    this.#signal ??= why;
    this.#session?.stop();
  }

  async start(scene: Scene, describePlace: DescribePlace): Promise<Exploration> {
    const options = this.#options, renderer = this.#renderer;
    const [{ world, options: explore }] = await Promise.all([
      arrive(buildWorld(scene.source), scene.explore, PATIENCE_MS),
      scene.source.tiles && renderer.expectChunks(),
    ]);
    // A place that is off the map is refused before the screen is taken.
    if (explore.goto) startView(world, explore);
    // These outlast the terminal's own listeners, so that a second signal can't cut off the saving.
    onEndSignal(this.#end.bind(this));
    let { geo } = scene;
    const early: Action[] = [], notices: string[] = [];
    const terminal = await openTerminal({
      colors: options.colors,
      display: this.#displayGiven ? options.display : undefined,
      tolerance: options.tolerance,
      keys: options.keys,
      // A map that is saved again may be too large for the memory that is left.
      guarded: options.watch === true,
      onAction: (action: Action): unknown =>
        this.#session ? this.#session.act(action) : early.push(action),
      focus: (): Focus | undefined => this.#session?.focus,
      onNotice: (text: string): unknown =>
        this.#session ? this.#session.notice(text) : notices.push(text),
      onEnd: this.#end.bind(this),
    });
    failOnUncaughtErrors();
    const player = openPlayer((hint: string): void => this.#session?.notice(hint));
    const close = async (): Promise<void> => {
      renderer.close();
      await Promise.all([player.close(), terminal.close()]);
      if (terminal.stalled && isTerminal("stderr")) silence();
    };
    notices.push(...scene.notes, ...world.notes);
    try {
      this.#session = new Session({
        world,
        renderer,
        display: terminal,
        options: { ...explore, notices },
        host: {
          describePlace,
          locate: (text: string) => locatePlace(geo, text),
          savePicture: (view: View, signal: AbortSignal): Promise<string> =>
            savePicture(
              { world: renderer.world!, geo, renderer },
              view,
              options,
              signal,
            ),
          setMusic(on: boolean): string | null {
            player.set(on);
            return player.hint;
          },
        },
      });
    } catch (error) {
      await close();
      throw error;
    }
    const session = this.#session;
    early.forEach(session.act, session);
    if (this.#signal || this.#failure) session.stop();
    return {
      ended: session.run().finally(close).then((): EndSignal | null => {
        if (this.#failure) throw this.#failure;
        return this.#signal;
      }),
      notice: session.notice.bind(session),
      withdraw: session.withdraw.bind(session),
      replaceSource: async (source: WorldSource, next: Scene["geo"]): Promise<void> => {
        session.replaceWorld(await buildInBackground(source));
        geo = next;
      },
      refreshPlace: session.refresh.bind(session),
      snapshot: session.snapshot.bind(session),
      recording: session.recording.bind(session),
    };
  }
}
