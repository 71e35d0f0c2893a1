// The camera and what carries it: feet, wings or an orbit.

import { ZOOM_NOTCH } from "../../input/events.ts";
import { exp, log } from "../../math/portable.ts";
import { clamp } from "../../math/scalar.ts";
import type { ViewMode } from "../../options/start.ts";
import type { Camera, View } from "../../scene/view.ts";
import type { Site, Spot, TerrainQuery } from "../../terrain/query/query.ts";
import { castRay } from "../../terrain/query/ray_cast.ts";
import type { ExploreOptions } from "../options.ts";
import type { Collider } from "./collider.ts";
import { colliderFor } from "./colliders.ts";
import { standAt } from "./lookout.ts";
import type { Push } from "./motion.ts";
import {
  moveOrbit,
  type Orbit,
  orbitAbout,
  orbitCamera,
  orbitOnSurface,
  zoomedDistance,
} from "./orbit.ts";
import { type LongLens, longLens } from "./ortho.ts";
import { dragOrbit, pick, zoomAbout } from "./pointer.ts";
import {
  framedPose,
  landed,
  ORBIT_DISTANCE,
  orbitPose,
  type Pose,
  poseAt,
  startPose,
  tidy,
} from "./start.ts";
import { fly, walk } from "./walker.ts";

const NO_PUSH: Push = { forward: 0, right: 0, turn: 0, tilt: 0 };
const SPEED_STEP = 1.5;
const ZOOM_STEP = log(ZOOM_NOTCH);
/** A ray that ends within this share of the pivot's distance has met the pivot. */
const PIVOT_TOLERANCE = 1e-3;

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
  /** The logarithm of the zoom that is still to come. */
  #zoom: number = 0;
  /** What that zoom closes in on, where it isn't the pivot. */
  #anchor: Orbit["pivot"] | null = null;

  constructor(site: Site, options: ExploreOptions, water: number | null) {
    this.#options = options;
    this.#site = site;
    this.#collider = colliderFor(site, options);
    this.#pose = startPose(this.#collider, options, this.#aspect, water);
    this.#camera = this.#pose.camera;
  }

  get camera(): Camera {
    return this.#camera;
  }

  /** What takes the perspective out of an orbit with this look, if that was asked for. */
  longLens(look: Pick<View, "fov" | "fog" | "curvature">): LongLens | null {
    const { mode, orbit } = this.#pose;
    return this.#options.ortho && mode === "orbit" ? longLens(this.land, orbit!, look) : null;
  }

  get mode(): ViewMode {
    return this.#pose.mode;
  }

  get land(): TerrainQuery {
    return this.#collider.land;
  }

  get enclosed(): boolean {
    return this.#collider.enclosed;
  }

  /** The place that the user attends to: under the eye or, in orbit, under the crosshair. */
  focus(water: number | null): Spot | null {
    if (this.mode !== "orbit") return this.#camera;
    const { pivot, distance } = this.#pose.orbit!, hit = castRay(this.land, this.#camera, water);
    // A ray from the rounded camera may graze past a pivot on a sharp ridge.
    const hidden = hit !== null && hit.distance < distance * (1 - PIVOT_TOLERANCE);
    if (!hidden && this.#pivotIsOnSurface(water)) return pivot;
    return hit ?? (Number.isNaN(this.land.ground(pivot)) ? pivot : null);
  }

  #pivotIsOnSurface(water: number | null): boolean {
    const { pivot, distance } = this.#pose.orbit!, { land } = this;
    const gap = Math.abs(pivot.alt - land.surface(pivot, water)) * land.terrain.zScale;
    return gap < distance * PIVOT_TOLERANCE;
  }

  /** The level of the water at a place; −Infinity where there is none. */
  waterAt(spot: Spot, water: number | null): number {
    return this.#collider.waterAt(spot, water);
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
    this.#take(framedPose(this.#collider, this.#options, this.#aspect, water));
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
  }

  /** Keeps the camera, but lifts it out of any ground or water that has risen over it. */
  settle(water: number | null, site: Site = this.#site): void {
    if (site !== this.#site) this.#collider = colliderFor(site, this.#options);
    this.#site = site;
    const { mode, camera } = this.#pose;
    if (mode === "walk") return this.#take({ mode, camera: landed(this.#collider, camera, water) });
    this.#move(NO_PUSH, 1, water);
    // The surface may have risen over the pivot, or sunk away from it.
    if (mode === "orbit" && !this.#pivotIsOnSurface(water)) {
      const orbit = orbitOnSurface(this.land, this.#pose.camera, water) ?? this.#pose.orbit;
      this.#pose = { ...this.#pose, orbit };
    }
  }

  /** Walk, fly, orbit and round again. An enclosed scene has no orbit. */
  nextMode(water: number | null): void {
    const { mode, camera } = this.#pose;
    this.#zoom = 0;
    if (mode === "walk") return this.#take({ mode: "fly", camera });
    if (mode === "fly" && !this.enclosed) {
      if (!this.#collider.holds(camera)) return this.#frameMap(water);
      return this.#orbit(camera, ORBIT_DISTANCE * this.land.span, water);
    }
    const { col, row } = this.focus(water) ?? this.#pose.orbit!.pivot;
    const wanted = { ...camera, col, row, pitch: 0 };
    this.#take({ mode: "walk", camera: landed(this.#collider, wanted, water) });
  }

  #orbit(spot: Spot, distance: number, water: number | null): void {
    const { heading } = this.#pose.camera;
    const orbit = orbitAbout(this.#collider, spot, distance, { heading }, water);
    this.#take(orbitPose(this.#collider, orbit, water));
  }

  /** Goes to a place: an orbit circles it, and a walker or a flyer stands on it. */
  goTo(spot: Spot, water: number | null, heading?: number): void {
    const { mode, orbit } = this.#pose;
    this.#anchor = null;
    if (mode !== "orbit") {
      return this.#take({ mode, camera: standAt(this.#collider, spot, water, { heading }) });
    }
    this.#orbit(spot, Math.min(orbit!.distance, ORBIT_DISTANCE * this.land.span), water);
  }

  /** Goes to a place in sight, facing as before: an orbit circles it at half the distance. */
  approach(spot: Spot, water: number | null): void {
    const { mode, orbit, camera: { heading } } = this.#pose;
    if (mode !== "orbit") return this.goTo(spot, water, heading);
    const pivot = { col: spot.col, row: spot.row, alt: this.land.surface(spot, water) };
    this.#take(orbitPose(this.#collider, { ...orbit!, pivot }, water));
    [this.#zoom, this.#anchor] = [-log(2), null];
  }

  /** Goes to the start, or to where other options would start. */
  goHome(water: number | null, options: ExploreOptions = this.#options): void {
    this.#zoom = 0;
    this.#pose = startPose(this.#collider, options, this.#aspect, water);
    this.#camera = this.#pose.camera;
  }

  /** The ground or water along a ray. */
  pick(ray: Camera, water: number | null): Orbit["pivot"] | null {
    return pick(this.#collider, ray, water);
  }

  /** Pans an orbit, so that the ray `to` shows what the ray `from` showed. */
  drag(from: Camera, to: Camera, water: number | null): void {
    const orbit = dragOrbit(this.#collider, this.#pose.orbit!, from, to, water);
    this.#take(orbitPose(this.#collider, this.#scaled(orbit, 1), water));
  }

  /** Without perspective the distance is the picture's scale, which only a zoom may change. */
  #scaled(orbit: Orbit, zoom: number): Orbit {
    if (!this.#options.ortho) return orbit;
    return { ...orbit, distance: zoomedDistance(this.#collider, this.#pose.orbit!.distance, zoom) };
  }

  /** One notch faster (1) or slower (−1); in orbit, nearer to `anchor` or the pivot, or farther. */
  quicken(notches: 1 | -1, anchor: Orbit["pivot"] | null = null): void {
    this.#anchor = anchor;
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
      const before = this.#pose.orbit!, anchor = zoom === 1 ? null : this.#anchor;
      const moved = moveOrbit(this.#collider, before, push, anchor ? 1 : zoom, water);
      const zoomed = anchor ? zoomAbout(this.#collider, moved, zoom, anchor, water) : moved;
      const orbit = this.#scaled(zoomed, zoom);
      this.#take({ mode, orbit, camera: orbitCamera(this.#collider, orbit, water) });
    } else {
      const go = mode === "walk" ? walk : fly;
      this.#take({ mode, camera: go(this.#collider, camera, push, this.speed, water) });
    }
  }
}
