import { tupleOf } from "../../options/start.ts";
import type { Camera } from "../../scene/view.ts";
import { type CameraPath, type PathKey, type Settings, VERSION_1_SETTINGS } from "./path.ts";

/** Turns steps into a path: a key for each step that moves, and two for a pause of any length. */
export class Recorder {
  readonly #keys: PathKey[] = [];
  #settings: Settings;
  /** Whether the last key only marks the end of a pause. */
  #pausing: boolean = false;

  /** What version 1 can't hold is recorded only once it differs from the `opening` look. */
  constructor(opening: Settings = {}) {
    const later = Object.entries(opening).filter(([name]) => !VERSION_1_SETTINGS.includes(name));
    this.#settings = Object.fromEntries(later);
  }

  /** All that was added, complete at any moment. Only its last key may yet change. */
  get path(): CameraPath {
    return { keys: this.#keys };
  }

  /** Call it for every frame in turn. */
  add(frame: number, at: Camera, settings: Settings): void {
    const camera = tupleOf(at);
    const changes = Object.entries(settings).filter(
      ([name, value]) => value !== this.#settings[name as keyof Settings],
    );
    const last = this.#keys.at(-1);
    const same = changes.length === 0 &&
      camera.every((value, index) => value === last?.camera[index]);
    if (same && this.#pausing) this.#keys.pop();
    this.#keys.push({ frame, camera, ...Object.fromEntries(changes) });
    this.#pausing = same;
    this.#settings = settings;
  }
}
