// All that decides what is drawn while exploring. It knows no clock: the same actions between the
// same steps give the same views.

import type { Box } from "../core/features.ts";
import type { Action, Command, ScreenPoint } from "../input/events.ts";
import { clamp } from "../math/scalar.ts";
import { type Look, LOOK_KEYS, type LookKey, lookOf } from "../options/look.ts";
import { SESSION } from "../options/session.ts";
import type { ViewMode } from "../options/start.ts";
import type { Camera, View } from "../scene/view.ts";
import type { Site, Spot } from "../terrain/query/query.ts";
import { roughly } from "../terrain/statistics.ts";
import { adjust, withValue } from "./adjust.ts";
import { summit } from "./camera/lookout.ts";
import { Motion } from "./camera/motion.ts";
import { rayThrough } from "./camera/pointer.ts";
import { Rig } from "./camera/rig.ts";
import { geometryOf, simplest, siteAsDrawn, type TrueScale, trueScaleFor } from "./camera/scale.ts";
import { opensInOrbit } from "./camera/start.ts";
import type { ExploreOptions } from "./options.ts";
import { pathToPlay } from "./paths/film.ts";
import { type CameraPath, Playback, type Settings } from "./paths/path.ts";
import { Recorder } from "./paths/recorder.ts";

/** Enough to carry on from where an exploration was. */
export interface Checkpoint {
  readonly view: View;
  readonly look: Look;
  /** The view's own, unless that has been set back to lose its perspective. */
  readonly camera?: Camera;
  /** Whether its geometry is what a camera in bare cells gives. */
  readonly flat: boolean;
  readonly mode: ViewMode;
  readonly speedScale: number;
  /** Steps since the start. It is `view.frame` too, unless the scene is still. */
  readonly steps: number;
  /** Whether a path or tour is moving the camera. */
  readonly playing: boolean;
}

const MODE_HINTS: Readonly<Record<ViewMode, string>> = {
  walk: "walking",
  fly: "flying where you look",
  orbit: "orbit: + - zoom, V lands at the +",
};

/** Degrees that the camera turns when the pointer moves by the picture's height. */
const LOOK_DEGREES = 90;

/** The share of the way between true scale and orbit's exaggeration that one step goes. */
const EASING = 1 / 16;

export class Explorer {
  readonly rig: Rig;
  readonly #options: ExploreOptions;
  readonly #motion: Motion = new Motion();
  readonly #recorder: Recorder | null;
  #site: Site;
  /** The site at the exaggeration that is drawn. */
  #drawn: Site;
  #look: Look;
  #scale: TrueScale;
  #still: boolean;
  #steps: number = -1;
  /** The picture's width over its height. */
  #aspect: number = 16 / 9;
  /** On a map in chunks, the height under the camera after the last step. */
  #groundBelow: number | null = null;
  #playback: Playback | null;
  /** What the playback set last. It sets nothing again until that changes, so keys still work. */
  #played: Settings | null = null;

  constructor(site: Site, options: ExploreOptions, resume?: Checkpoint) {
    const path = resume?.playing === false ? undefined : pathToPlay(site, options);
    const look = this.#look = resume?.look ?? lookOf(options, site.defaults.water);
    this.#site = site;
    this.#options = options;
    this.#playback = path ? new Playback(path) : null;
    this.#recorder = options.record ? new Recorder(look) : null;
    this.#still = options.still ?? false;
    this.#scale = trueScaleFor(
      options,
      resume ? resume.mode === "orbit" : opensInOrbit(site, options),
    );
    this.#drawn = siteAsDrawn(site, { ...look, ...geometryOf(site.defaults, this.#scale) });
    this.rig = new Rig(this.#drawn, { ...options, path }, look.water);
    if (resume) {
      this.rig.place(resume.camera ?? resume.view.camera, resume.mode, look.water);
      this.rig.speedScale = resume.speedScale;
      this.#steps = resume.steps;
    }
  }

  get view(): View {
    const { camera, mode } = this.rig;
    const frame = this.#still ? 0 : Math.max(this.#steps, 0);
    const geometry = geometryOf(this.#site.defaults, this.#scale);
    const lens = this.rig.longLens(this.#look);
    return { ...this.#look, ...geometry, camera, frame, block: mode === "orbit", ...lens };
  }

  get look(): Look {
    return this.#look;
  }

  get options(): ExploreOptions {
    return this.#options;
  }

  setAspect(aspect: number): void {
    this.#aspect = aspect;
    this.rig.setAspect(aspect, this.#look.water);
  }

  #rayThrough(point: ScreenPoint): Camera {
    const { camera, fov } = this.view;
    return rayThrough(camera, fov, this.#aspect, point);
  }

  /** The ground or water that a point of the picture shows. */
  pick(point: ScreenPoint): ReturnType<Rig["pick"]> {
    return this.rig.pick(this.#rayThrough(point), this.#look.water);
  }

  /** Ends any path and any walk, before the camera is put somewhere. */
  #takeOver(): void {
    this.#playback = null;
    this.#motion.halt();
  }

  /** Circles a place or, out of orbit, stands on it and faces `heading`, or the best view. */
  goTo(spot: Spot, heading?: number): void {
    this.#takeOver();
    this.rig.goTo(spot, this.#look.water, heading);
  }

  /** Goes to a place in the picture. */
  approach(spot: Spot): void {
    this.#takeOver();
    this.rig.approach(spot, this.#look.water);
  }

  /** Orbits a spot, from as far as shows all the cells `around` it. */
  showArea({ col, row }: Spot, around: Box): void {
    this.#takeOver();
    const { heading } = this.rig.camera, { fov, water } = this.#look;
    this.rig.goHome(water, { view: "orbit", goto: [col, row], around, look: { heading }, fov });
  }

  goHome(): void {
    this.#takeOver();
    // The opening view is framed for the opening scale.
    this.#scale = trueScaleFor(this.#options, opensInOrbit(this.#site, this.#options));
    this.#setLook(this.#look);
    this.rig.goHome(this.#look.water);
  }

  /** Gives a live option a value. Returns a few words on it. */
  set(key: LookKey, value: unknown): string {
    const [look, said] = withValue(this.#drawn, this.#look, key, value);
    this.#setLook(look);
    return said;
  }

  /** The scale that the view has, or is easing towards. */
  get #settledScale(): TrueScale {
    return trueScaleFor(this.#options, this.rig.mode === "orbit");
  }

  get progress(): Checkpoint {
    return {
      view: this.view,
      look: this.#look,
      camera: this.rig.camera,
      flat:
        simplest(this.#site.defaults, this.#playback ? this.#scale : this.#settledScale) === null,
      mode: this.rig.mode,
      speedScale: this.rig.speedScale,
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
    else {
      this.#easeScale();
      this.#followGround();
      this.rig.step(push, this.#look.water);
    }
    if (this.#site.loaded) this.#groundBelow = this.rig.land.ground(this.rig.camera);
    const trueScale = simplest(this.#site.defaults, this.#scale);
    const { camera, ...lens } = this.rig.longLens(this.#look) ?? { camera: this.rig.camera };
    const settings = { view: this.rig.mode, ...this.#look, ...lens, still: this.#still, trueScale };
    this.#recorder?.add(this.#steps, camera, settings);
  }

  /** Finer ground may have come since the last step, higher or lower than what was there. */
  #followGround(): void {
    const { rig } = this, before = this.#groundBelow;
    if (before === null || rig.mode === "orbit") return;
    if (!Object.is(rig.land.ground(rig.camera), before)) rig.settle(this.#look.water);
  }

  #easeScale(): void {
    const from = this.#scale, to = this.#settledScale;
    if (from === to) return;
    this.#scale = from === null || to === null ? to : clamp(to, from - EASING, from + EASING);
    this.#setLook(this.#look);
  }

  #play(playback: Playback): void {
    const settings = playback.settingsAt(this.#steps);
    const { view = this.#options.view, still, trueScale, ...toggles } = settings;
    if (settings !== this.#played) {
      this.#played = settings;
      this.#scale = trueScale === undefined
        ? trueScaleFor(this.#options, view === "orbit")
        : trueScale;
      this.#setLook({ ...this.#look, ...toggles });
      this.#still = this.#options.still || still === true;
    }
    this.rig.place(playback.cameraAt(this.#steps), view, this.#look.water);
    if (this.#steps >= playback.frames - 1) this.#playback = null;
  }

  /** Keeps the camera, and the water level if the user has moved it. */
  replaceSite(site: Site): void {
    const moved = this.#look.water !== this.#site.defaults.water;
    this.#setLook(moved ? this.#look : { ...this.#look, water: site.defaults.water }, site);
  }

  /** Returns a few words on what a command did, where there is something to say. */
  act(action: Action): string | null {
    switch (action.kind) {
      case "command":
        return this.#command(action.command, action.at);
      case "hold":
        this.#motion.hold(action.move, action.down);
        break;
      case "look": {
        const degrees = LOOK_DEGREES *
          (this.#options.mouseSensitivity ?? SESSION.mouseSensitivity.default);
        this.#motion.look(action.dx * degrees, -action.dy * degrees);
        break;
      }
      case "pan": {
        const { from, to } = action;
        if (this.rig.mode !== "orbit") {
          return this.act({
            kind: "look",
            dx: (to[0] - from[0]) * this.#aspect,
            dy: to[1] - from[1],
          });
        }
        this.#takeOver();
        this.rig.drag(this.#rayThrough(from), this.#rayThrough(to), this.#look.water);
        break;
      }
      case "blur":
        this.#motion.releaseKeys();
    }
    return null;
  }

  #command(command: Command, at?: ScreenPoint): string | null {
    switch (command) {
      case "autoWalk":
        this.#motion.autoWalk = !this.#motion.autoWalk;
        return this.#motion.autoWalk ? "Space stops" : null;
      case "view":
        this.#takeOver();
        this.rig.nextMode(this.#look.water);
        return MODE_HINTS[this.rig.mode];
      case "summit":
        if (this.rig.enclosed) return "a cave has no summit";
        this.goTo(summit(this.rig.land));
        return "the highest point";
      case "faster":
      case "slower":
        this.rig.quicken(command === "faster" ? 1 : -1, at && this.pick(at));
        return this.rig.mode === "orbit" ? null : `speed ${roughly(this.rig.speed)}`;
      default: {
        const key = LOOK_KEYS.find((key) => key === command.replace(/(Down|Up)$/, ""));
        if (key === undefined) return null;
        const [look, said] = adjust(
          this.#drawn,
          this.#look,
          key,
          command.endsWith("Down") ? -1 : 1,
          this.#options,
        );
        this.#setLook(look);
        return said;
      }
    }
  }

  /** Lifts the camera out of any ground or water that the new look raises over it. */
  #setLook(look: Look, site: Site = this.#site): void {
    const before = this.#look;
    const drawn = siteAsDrawn(site, { ...look, ...geometryOf(site.defaults, this.#scale) });
    const reshaped = site !== this.#site || drawn.terrain.zScale !== this.#drawn.terrain.zScale ||
      drawn.curvature !== this.#drawn.curvature;
    this.#look = look;
    this.#site = site;
    if (reshaped) this.rig.settle(look.water, this.#drawn = drawn);
    else if (look.water !== before.water) this.rig.settle(look.water);
  }
}
