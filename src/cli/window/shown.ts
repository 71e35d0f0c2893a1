// What the window shows, as files are dropped on it.

import { basename, join, sep } from "node:path";
import { InputError } from "../../core/errors.ts";
import type { Overlay } from "../../core/features.ts";
import { printable } from "../../core/text.ts";
import { withDrape } from "../../library/layers/drape.ts";
import { placeOverlay } from "../../library/layers/overlays.ts";
import { type OptionStage, valuesOf } from "../../options/option.ts";
import { OPTIONS, type Options } from "../../options/table.ts";
import { reasonOf } from "../../platform/errors.ts";
import { makeScratchFolder } from "../../platform/scratch.ts";
import { overviewOf } from "../../terrain/chunks/plan.ts";
import { measureTerrain } from "../../terrain/measure/measure.ts";
import type { WorldSource } from "../../terrain/source.ts";
import type { DropOutcome, Use } from "../../window/drop.ts";
import { type Invocation, withOptions } from "../arguments.ts";
import { loadScene, type Scene } from "../scene.ts";
import { type Sorted, sortFiles } from "./uses.ts";

interface State {
  /** A command line that gives the same, with dropped files by their names alone. */
  readonly invocation: Invocation;
  readonly scene: Scene;
  /** Ends the thread that reads a dropped drape, if that is in tiles. */
  readonly closeDrape?: () => void;
}

/** Options that are about the user and the program, and not about one map. */
function outlivesMap(key: string, hadMap: boolean): boolean {
  const stages: OptionStage[] = ["session", "program"];
  if (stages.includes(OPTIONS[key].stage) || key === "size" || key === "samples") return true;
  return !hadMap && OPTIONS[key].stage !== "start" && key !== "cave";
}

export class ShownScene {
  readonly #typed: Invocation;
  #state: State;
  /** What was dropped on the present map. */
  #overlays: readonly Overlay[] = [];
  /** Set once a map has been dropped. It lets go of that map's threads and files. */
  #releaseMap: (() => void) | null = null;
  /** Likewise, for a dropped drape in tiles. */
  #releaseDrape: (() => void) | null = null;

  constructor(invocation: Invocation, scene: Scene) {
    this.#typed = invocation;
    this.#state = { invocation, scene };
  }

  get invocation(): Invocation {
    return this.#state.invocation;
  }

  get ownMap(): boolean {
    return this.#releaseMap !== null;
  }

  get scene(): Scene {
    return this.#state.scene;
  }

  /** Takes the watched map's new source, and lays the dropped overlays on it again. */
  reload(next: WorldSource, geo: Scene["geo"]): void {
    if (this.#releaseMap) throw new InputError("another map has been opened in the window.");
    const source = { ...next, overlays: [...next.overlays ?? [], ...this.#overlays] };
    const { drape } = this.#typed.options, { options, given } = this.invocation;
    const kept = new Set([...given].filter((key) => key !== "drape" || drape !== undefined));
    const invocation = options.drape === drape
      ? this.invocation
      : { ...this.invocation, options: { ...options, drape }, given: kept };
    this.#state = { invocation, scene: { ...this.scene, source, geo } };
    this.#forgetDrape();
  }

  #forgetDrape(): void {
    this.#releaseDrape?.();
    this.#releaseDrape = null;
  }

  /**
   * Opens the files that `receive` puts into a folder. They are removed as soon as they are read,
   * but for a map or a drape in tiles, which is read for as long as it is shown. A failure changes
   * nothing.
   */
  async open(receive: (folder: string) => Promise<string[]>, use?: Use): Promise<DropOutcome> {
    const { folder, remove } = makeScratchFolder();
    const plain = (text: string): string => text.replaceAll(folder + sep, "");
    let opened: State | null = null, kept = false;
    try {
      const files = await sortFiles(await receive(folder), use), notes: string[] = [];
      if (files.maps.length > 0) opened = await this.#openMap(files.maps, folder);
      const draped = await this.#drape(opened ?? this.#state, files.drapes[0], notes);
      const [state, overlays] = await this.#overlay(draped, files.overlays, notes);
      if (!opened && files.drapes.length + overlays.length === 0) {
        throw new InputError(notes.join("\n"));
      }
      this.#state = state;
      this.#overlays = [...opened ? [] : this.#overlays, ...overlays];
      if (opened || files.drapes.length > 0) this.#forgetDrape();
      const { closeDrape } = draped;
      if (closeDrape) {
        this.#releaseDrape = (): void => [closeDrape, remove].forEach((end) => end());
        kept = true;
      }
      const outcome = { draped: files.drapes.length > 0, overlays, notes: notes.map(plain) };
      if (!opened) return outcome;

      const { source, close, explore, title } = opened.scene;
      this.#releaseMap?.();
      this.#releaseMap = (): void => [close, remove].forEach((end) => end?.());
      kept = source.tiles !== undefined;
      const notices = opened.scene.notes.map(plain);
      return { ...outcome, map: { title, explore: { ...explore, notices } } };
    } catch (error) {
      opened?.scene.close?.();
      throw new InputError(plain(reasonOf(error)));
    } finally {
      if (!kept) remove();
    }
  }

  async #openMap(maps: string[], folder: string): Promise<State> {
    const { options: typed, given, maps: named } = this.#typed;
    if (typed.record !== undefined) {
      throw new InputError("A recording belongs to one map, so no other can be opened during it.");
    }
    const kept = Object.entries(typed)
      .filter(([key]) => given.has(key) && outlivesMap(key, named.length > 0));
    const invocation: Invocation = {
      command: "explore",
      maps: maps.map((path) => basename(path)),
      options: valuesOf(OPTIONS, Object.fromEntries(kept)) as Options,
      given: new Set(kept.map(([key]) => key)),
    };
    const cache = join(folder, ".cache");
    const scene = await loadScene(withOptions({ ...invocation, maps }, { cache }));
    try {
      // A map that no world can be built from is refused while the last one is still at hand.
      measureTerrain(overviewOf(scene.source), []);
    } catch (error) {
      scene.close?.();
      throw error;
    }
    return { invocation, scene };
  }

  async #drape(state: State, path: string | undefined, notes: string[]): Promise<State> {
    if (path === undefined) return state;
    const { invocation, scene } = state, name = basename(path);
    const draped = await withDrape(scene.source, scene.geo, path, { hurried: true });
    notes.push(`${printable(name)} is draped over the map.`, ...draped.notes);
    return {
      invocation: withOptions(invocation, { drape: name }),
      scene: { ...scene, source: draped.source },
      closeDrape: draped.close,
    };
  }

  async #overlay(
    { invocation, scene }: State,
    files: Sorted["overlays"],
    notes: string[],
  ): Promise<[State, Overlay[]]> {
    const { source, geo } = scene, ground = { ...source, ...source.options, geo };
    const before = source.overlays ?? [], added: Overlay[] = [];
    for (const [path, file] of files) {
      if (geo === null && invocation.maps.length === 0) {
        throw new InputError(`${file.name}: open a map first, for this to lie on.`);
      }
      const placed = await placeOverlay(file, ground, [...before, ...added]);
      notes.push(...placed.notes);
      if (placed.overlay.features.length === 0) continue;
      added.push(placed.overlay);
      const overlay = [...invocation.options.overlay ?? [], basename(path)];
      invocation = withOptions(invocation, { overlay });
    }
    const overlays = [...before, ...added];
    return [{ invocation, scene: { ...scene, source: { ...source, overlays } } }, added];
  }
}
