// The camera and what carries it: feet, wings or an orbit.

import { exp, log } from "../../math/portable.ts";
import { clamp } from "../../math/scalar.ts";
import { LOOK } from "../../options/look.ts";
import type { ViewMode } from "../../options/start.ts";
import type { Camera } from "../../scene/view.ts";
import type { Site, Spot, TerrainQuery } from "../../terrain/query.ts";
import type { ExploreOptions } from "../options.ts";
import type { Collider } from "./collider.ts";
import { colliderFor } from "./colliders.ts";
import type { Push } from "./motion.ts";
import { moveOrbit, orbitCamera } from "./orbit.ts";
import { framedPose, landed, type Pose, poseAt, startPose, tidy } from "./start.ts";
import { fly, walk } from "./walker.ts";

const NO_PUSH: Push = { forward: 0, right: 0, turn: 0, tilt: 0 };
const SPEED_STEP = 1.5;
const ZOOM_STEP = log(1.25);

export class Rig {
  /** What + and − have made of the usual speed. */
  speedScale: number = 1;
  readonly #options: ExploreOptions;
  #site: Site;
  #collider: Collider;
  #pose: Pose;
  /** The pose's camera as it is drawn and printed. */
  #camera: Camera;
  #aspect: number = 16 / 9;
  /** Where the walker was last, to come back to from an orbit that hasn't been panned. */
  #lastStand: Camera | null = null;
  #panned: boolean;
  /** The logarithm of the zoom that is still to come. */
  #zoom: number = 0;

  constructor(site: Site, options: ExploreOptions, water: number | null) {
    this.#options = options;
    this.#site = site;
    this.#collider = colliderFor(site, options);
    this.#pose = startPose(this.#collider, options, this.#aspect, water);
    this.#camera = this.#pose.camera;
    this.#panned = !this.#pose.framed;
  }

  get camera(): Camera {
    return this.#camera;
  }

  get mode(): ViewMode {
    return this.#pose.mode;
  }

  get land(): TerrainQuery {
    return this.#collider.land;
  }

  /** The place that the user attends to: underfoot, or what an orbit circles. */
  get focus(): Spot {
    return this.mode === "orbit" ? this.#pose.orbit!.pivot : this.#camera;
  }

  /** The top speed, in ground units a second. */
  get speed(): number {
    return (this.#options.speed ?? this.#site.defaults.speed) * this.speedScale;
  }

  #take(pose: Pose): void {
    this.#pose = pose;
    this.#camera = tidy(this.#collider, pose.camera);
  }

  #frameMap(water: number | null): void {
    this.#take(
      framedPose(this.#collider, this.#options.fov ?? LOOK.fov.default, this.#aspect, water),
    );
  }

  /** Until the user moves it, a framed map stays framed whatever the picture's shape. */
  setAspect(aspect: number, water: number | null): void {
    // A display that scales its frames changes their shape by a rounding, which isn't worth a jolt.
    if (Math.abs(aspect / this.#aspect - 1) < 0.02) return;
    this.#aspect = aspect;
    if (this.#pose.framed) this.#frameMap(water);
  }

  /** Puts the camera exactly here, in the mode given if that is possible here. */
  place(camera: Camera, mode: ViewMode | undefined, water: number | null): void {
    this.#pose = poseAt(this.#collider, camera, water, mode);
    this.#camera = camera;
    this.#panned = true;
  }

  /** Keeps the camera, but lifts it out of any ground or water that has risen over it. */
  settle(water: number | null, site: Site = this.#site): void {
    if (site !== this.#site) this.#collider = colliderFor(site, this.#options);
    this.#site = site;
    const { mode, camera } = this.#pose;
    if (mode === "walk") {
      this.#take({ mode, camera: landed(this.#collider, camera, water) });
    } else this.#move(NO_PUSH, 1, water);
  }

  /** Walk, fly, orbit and round again. An enclosed scene has no orbit. */
  nextMode(water: number | null): void {
    const { mode, camera } = this.#pose;
    this.#zoom = 0;
    if (mode === "walk") return this.#take({ mode: "fly", camera });
    if (mode === "fly" && !this.#collider.enclosed) {
      this.#lastStand = camera;
      this.#panned = false;
      return this.#frameMap(water);
    }
    const walking = { ...this.#options, view: "walk", camera: undefined, path: undefined } as const;
    const wanted = mode === "fly" || this.#panned
      ? { ...camera, col: this.focus.col, row: this.focus.row }
      : this.#lastStand ??
        startPose(this.#collider, walking, this.#aspect, water).camera;
    this.#take({ mode: "walk", camera: landed(this.#collider, { ...wanted, pitch: 0 }, water) });
  }

  /** One notch faster (1) or slower (−1); in orbit, nearer or farther. */
  quicken(notches: 1 | -1): void {
    if (this.mode === "orbit") this.#zoom -= notches * ZOOM_STEP;
    else {
      const scale = notches > 0 ? this.speedScale * SPEED_STEP : this.speedScale / SPEED_STEP;
      this.speedScale = clamp(scale, 1 / 64, 256);
    }
  }

  step(push: Push | null, water: number | null): void {
    const zoom = Math.abs(this.#zoom) < 0.004 ? this.#zoom : this.#zoom * 0.3;
    this.#zoom -= zoom;
    if (push !== null || zoom !== 0) {
      this.#move(push ?? NO_PUSH, exp(zoom), water);
    }
  }

  #move(push: Push, zoom: number, water: number | null): void {
    const { mode, camera } = this.#pose;
    if (mode === "orbit") {
      const orbit = moveOrbit(this.#collider, this.#pose.orbit!, push, zoom, water);
      this.#panned ||= push.forward !== 0 || push.right !== 0;
      this.#take({ mode, orbit, camera: orbitCamera(this.#collider, orbit, water) });
    } else {
      const go = mode === "walk" ? walk : fly;
      this.#take({ mode, camera: go(this.#collider, camera, push, this.speed, water) });
    }
  }
}
