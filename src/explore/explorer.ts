// All that decides what is drawn while exploring. It knows no clock: the same actions between the
// same steps give the same views.

import type { Action, Command } from "../input/events.ts";
import { clamp } from "../math/scalar.ts";
import { DAY, formatTime, type View } from "../scene/view.ts";
import { pathToPlay } from "./paths/film.ts";
import type { Site } from "../terrain/query.ts";
import { Motion } from "./camera/motion.ts";
import type { ExploreOptions } from "./options.ts";
import { type CameraPath, Playback, type Settings, type ViewMode } from "./paths/path.ts";
import { Recorder } from "./paths/recorder.ts";
import { Rig } from "./camera/rig.ts";
import { openingView } from "./camera/start.ts";

/** Enough to carry on from where an exploration was. */
export interface Progress {
  readonly view: View;
  readonly mode: ViewMode;
  /** Steps since the start. It is `view.frame` too, unless the scene is still. */
  readonly steps: number;
  /** Whether a path or tour is moving the camera. */
  readonly playing: boolean;
}

const SWITCHES = {
  wireframe: "wireframe",
  reflection: "reflection",
  snow: "snow",
  snowTexture: "snow texture",
} as const;

const MODE_HINTS: Readonly<Record<ViewMode, string>> = {
  walk: "walking",
  fly: "flying where you look",
  orbit: "orbit: + - zoom",
};

/** Degrees that the camera turns when the pointer moves by the picture's height. */
const LOOK_DEGREES = 90;

/** 1, 2 or 5 times a power of ten: the largest that is at most `value`. */
function roundStep(value: number): number {
  const [digit, exponent] = value.toExponential().split("e").map(Number);
  return Number(`${digit >= 5 ? 5 : digit >= 2 ? 2 : 1}e${exponent}`);
}

export class Explorer {
  readonly rig: Rig;
  readonly #options: ExploreOptions;
  readonly #motion: Motion = new Motion();
  readonly #recorder: Recorder | null;
  #site: Site;
  /** The view but for its camera, block and frame, which are kept elsewhere. */
  #look: View;
  #still: boolean;
  #steps: number = -1;
  #playback: Playback | null;
  /** What the playback set last. It sets nothing again until that changes, so keys still work. */
  #played: Settings | null = null;

  constructor(site: Site, options: ExploreOptions, resume?: Progress) {
    const path = resume?.playing === false ? undefined : pathToPlay(site, options);
    const water = resume ? resume.view.water : site.defaults.water;
    this.#site = site;
    this.#options = options;
    this.#playback = path ? new Playback(path) : null;
    this.#recorder = options.record ? new Recorder() : null;
    this.#still = options.still ?? false;
    this.rig = new Rig(site, { ...options, path }, water);
    this.#look = resume?.view ?? openingView(this.rig, options, water);
    if (resume) {
      this.rig.place(resume.view.camera, resume.mode, water);
      this.#steps = resume.steps;
    }
  }

  get view(): View {
    const { camera, mode } = this.rig;
    const frame = this.#still ? 0 : Math.max(this.#steps, 0);
    return { ...this.#look, camera, frame, block: mode === "orbit" };
  }

  get progress(): Progress {
    return {
      view: this.view,
      mode: this.rig.mode,
      steps: this.#steps,
      playing: this.#playback !== null,
    };
  }

  /** Every step so far, or null if no recording was asked for or there is no step yet. */
  get recording(): CameraPath | null {
    const path = this.#recorder?.path;
    return path?.keys.length ? path : null;
  }

  /** Goes on to the next frame; the first call gives frame 0. */
  step(): void {
    this.#steps++;
    const push = this.#motion.step();
    if (push !== null) this.#playback = null;
    if (this.#playback) this.#play(this.#playback);
    else this.rig.step(push, this.#look.water);
    const { camera, frame: _frame, block: _block, ...settings } = this.view;
    const view = this.rig.mode;
    this.#recorder?.add(this.#steps, camera, { view, ...settings, still: this.#still });
  }

  #play(playback: Playback): void {
    const settings = playback.settingsAt(this.#steps);
    const { view, still, ...toggles } = settings;
    if (settings !== this.#played) {
      this.#played = settings;
      this.#look = { ...this.#look, ...toggles };
      this.#still = this.#options.still || still === true;
    }
    this.rig.place(playback.cameraAt(this.#steps), view ?? this.#options.view, this.#look.water);
    if (this.#steps >= playback.frames - 1) this.#playback = null;
  }

  /** Keeps the camera, and the water level if the user has moved it. */
  replaceSite(site: Site): void {
    if (this.#look.water === this.#site.defaults.water) {
      this.#look = { ...this.#look, water: site.defaults.water };
    }
    this.#site = site;
    this.rig.settle(this.#look.water, site);
  }

  /** Returns a few words on what a command did, where there is something to say. */
  act(action: Action): string | null {
    switch (action.kind) {
      case "command":
        return this.#command(action.command);
      case "hold":
        this.#motion.hold(action.move, action.down);
        break;
      case "look": {
        const degrees = LOOK_DEGREES * (this.#options.mouseSensitivity ?? 1);
        this.#motion.look(action.dx * degrees, -action.dy * degrees);
        break;
      }
      case "blur":
        this.#motion.releaseKeys();
    }
    return null;
  }

  #command(command: Command): string | null {
    switch (command) {
      case "wireframe":
      case "reflection":
      case "snow":
      case "snowTexture":
        this.#look = { ...this.#look, [command]: !this.#look[command] };
        return `${SWITCHES[command]} ${this.#look[command] ? "on" : "off"}`;
      case "autoWalk":
        this.#motion.autoWalk = !this.#motion.autoWalk;
        return this.#motion.autoWalk ? "Space stops" : null;
      case "view":
        this.#playback = null;
        this.#motion.halt();
        this.rig.nextMode(this.#look.water);
        return MODE_HINTS[this.rig.mode];
      case "faster":
      case "slower":
        this.rig.quicken(command === "faster" ? 1 : -1);
        return this.rig.mode === "orbit" ? null : `speed ${Number(this.rig.speed.toPrecision(3))}`;
      case "waterUp":
      case "waterDown":
        return this.#moveWater(command === "waterUp" ? 1 : -1);
      case "earlier":
      case "later":
        return this.#moveSun(command === "later" ? 1 : -1);
      default:
        return null;
    }
  }

  /** Steps through round levels, about a hundred of them. Below the lowest ground it is off. */
  #moveWater(direction: 1 | -1): string {
    const { min, max, cave } = this.#site.terrain;
    if (cave) return "a cave's pools are fixed";
    const before = this.#look.water;
    const step = roundStep((max - min || this.#site.defaults.eyeHeight) / 80);
    const from = Math.max(before ?? min, min) / step + direction * 1e-6;
    const next = direction > 0 ? Math.floor(from) + 1 : Math.ceil(from) - 1;
    const level = Number((next * step).toPrecision(12));
    const flooded = direction > 0 && before !== null && before > max;
    const water = flooded ? before : level < min ? null : level;
    this.#look = { ...this.#look, water };
    this.rig.settle(water);
    return `water ${water ?? "off"}`;
  }

  /** Steps by quarters of an hour. */
  #moveSun(direction: 1 | -1): string {
    const quarters = Math.round((this.#look.time ?? DAY.usual) * 4) + direction;
    const time = clamp(quarters / 4, DAY.dawn, DAY.dusk);
    this.#look = { ...this.#look, time };
    return `time ${formatTime(time)}`;
  }
}
