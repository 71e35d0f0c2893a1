// The questions that a user asks while exploring: pointing, measuring, going to a place, and the
// settings panel. At most one dialog is open.

import type { Overlay } from "../../core/features.ts";
import type { Image } from "../../core/grid.ts";
import {
  type Action,
  type Command,
  type Focus,
  MIDDLE,
  type ScreenPoint,
} from "../../input/events.ts";
import { length } from "../../math/scalar.ts";
import { LAYERS } from "../../options/layers.ts";
import { pointsOf } from "../../scene/overlays/points.ts";
import { Projection } from "../../scene/projection.ts";
import { viewAsDrawn } from "../../scene/sight.ts";
import type { View } from "../../scene/view.ts";
import { worldAsDrawn } from "../../scene/world.ts";
import { curvatureOf } from "../../terrain/curvature.ts";
import { type Spot, TerrainQuery } from "../../terrain/query/query.ts";
import type { Dialog, MeasureCard } from "../display.ts";
import { drawCrosshair } from "../hud/crosshair.ts";
import {
  compassPoint,
  formatHeight,
  formatLength,
  NO_GROUND,
  type Situation,
} from "../hud/readings.ts";
import { LineGround } from "./line_ground.ts";
import { courseOf, measure, type MeasureContext, nearestTwin } from "./measure.ts";
import { headingOfMost } from "./panorama.ts";
import { type Locate, PlaceSearch } from "./place_search.ts";
import { cardOf, drawRuler, type MeasuredLine } from "./ruler.ts";
import { type Adjustable, SettingsPanel, type Toggle } from "./settings.ts";

/** What the tools need of their session. */
export interface Workplace extends Adjustable {
  readonly locate?: Locate;
  /** On a map in chunks, fetches the ground around a place, or around the start. */
  prepare(spot: Spot | null): Promise<void>;
  /** Briefly says something in the status line. */
  say(text: string): void;
}

/** What the crosshair or the pointer is on, in one frame. */
export interface Aim extends Pick<Situation, "focus" | "distance" | "pointing"> {
  /** The measurement's card, given the heading of true north on the map's grid. */
  card(north: number): MeasureCard | null;
}

/** In metres: the height of both ends of a line of sight, as of a viewshed's eye. */
const SIGHT_HEIGHT = LAYERS.viewshedHeight.default;

export const ON_OFF: readonly string[] = ["off", "on"];

export class Tools {
  readonly #place: Workplace;
  readonly #settings: SettingsPanel;
  readonly #projection: Projection = new Projection();
  readonly #lineGround: LineGround = new LineGround();
  /** Journeys that wait for ground are made in turn. */
  #journey: Promise<void> = Promise.resolve();
  #open: SettingsPanel | PlaceSearch | null = null;
  /** Where the mouse is, until a key or a drag takes over. */
  #pointer: ScreenPoint | null = null;
  /** Whether there is a crosshair on foot and in the air too. */
  #crosshair: boolean = false;
  #mark: Spot | null = null;

  constructor(place: Workplace) {
    const crosshair: Toggle = {
      command: "crosshair",
      help: "when walking or flying, read the ground ahead instead of that below",
      choices: ON_OFF,
      value: (): string => ON_OFF[+this.#crosshair],
    };
    this.#place = place;
    this.#settings = new SettingsPanel({ ...place, toggles: [crosshair, ...place.toggles] });
  }

  get focus(): Focus {
    if (this.#open === null) return "picture";
    return this.#open === this.#settings && !this.#settings.typing ? "list" : "text";
  }

  get dialog(): Dialog | null {
    return this.#open?.dialog ?? null;
  }

  /** Changes whenever what they show would, the view apart. */
  get state(): unknown {
    return [this.#pointer, this.#crosshair, this.#mark, this.#lineGround.revision, this.dialog];
  }

  /** Closes a dialog, or else ends the measuring. Returns whether there was anything to close. */
  dismiss(): boolean {
    if (this.#open === null && this.#mark === null) return false;
    if (this.#open === null) this.#mark = null;
    else if (!this.#settings.cancel()) this.#open = null;
    return true;
  }

  /** Returns what to say of the action, if anything. */
  act(action: Action): string | null {
    const open = this.#open, search = open instanceof PlaceSearch ? open : null;
    switch (action.kind) {
      case "command":
        return this.#command(action.command, action.at);
      case "point":
        this.#pointer = action.at;
        break;
      case "set":
        return this.#settings.set(action.name, action.text);
      case "type":
        open?.type(action.text, action.whole);
        break;
      case "choose":
        search?.select(action.index);
        if (search) void this.#find(search);
        break;
      case "edit":
        if (search && action.key === "enter") void this.#find(search);
        else return open?.edit(action.key) ?? null;
        break;
      default:
        if (action.kind !== "hold" || action.down) this.#pointer = null;
    }
    return null;
  }

  #command(command: Command, at?: ScreenPoint): string | null {
    const { explorer } = this.#place;
    switch (command) {
      case "settings":
        this.#settings.cancel();
        this.#open = this.#open === this.#settings ? null : this.#settings;
        break;
      case "find":
        this.#settings.cancel();
        this.#open = new PlaceSearch({
          overlays: (): readonly Overlay[] => this.#place.world().overlays,
          describe: this.#describe.bind(this),
          locate: this.#place.locate,
        });
        break;
      case "crosshair":
        [this.#crosshair, this.#pointer] = [!this.#crosshair, null];
        return `crosshair on foot ${ON_OFF[+this.#crosshair]}`;
      case "mark":
      case "go": {
        const target = this.#target(at ?? this.#pointer);
        if (target === null) {
          // One who asks blindly is shown where they aim.
          this.#crosshair ||= !at && !this.#pointer && explorer.rig.mode !== "orbit";
          return NO_GROUND;
        }
        if (command === "mark") this.#mark = target;
        else {
          this.#pointer = null;
          explorer.approach(target);
        }
        break;
      }
      case "home":
        this.#pointer = null;
        this.#travel(null, "the start");
        break;
      case "faster":
      case "slower":
        this.#pointer = at && explorer.rig.mode === "orbit" ? at : null;
        break;
      case "view":
      case "summit":
      case "autoWalk":
        this.#pointer = null;
    }
    return null;
  }

  #target(at: ScreenPoint | null): Spot | null {
    const { explorer } = this.#place, { rig, look } = explorer;
    const spot = at === null && rig.mode === "orbit"
      ? rig.focus(look.water)
      : explorer.pick(at ?? MIDDLE);
    return spot && !Number.isNaN(Math.max(rig.land.ground(spot), look.water ?? -Infinity))
      ? spot
      : null;
  }

  async #find(search: PlaceSearch): Promise<void> {
    try {
      const found = await search.find();
      if (this.#open !== search) return;
      this.#open = this.#pointer = null;
      this.#travel(found, found.name);
    } catch (error) {
      search.problem = (error as Error).message;
    }
  }

  #travel(spot: Spot | null, name: string): void {
    const { explorer, prepare, say, world } = this.#place;
    const go = (): void => {
      if (spot) explorer.goTo(spot, this.#headingAt(spot));
      else explorer.goHome();
      say(name);
    };
    if (!world().loaded) return go();
    say(`going to ${name}…`);
    this.#journey = this.#journey.then(() => prepare(spot)).then(go, (error) => say(error.message));
  }

  /** One who arrives on foot faces the most labels. */
  #headingAt(spot: Spot): number | undefined {
    const { rig, look } = this.#place.explorer, world = this.#place.world();
    if (rig.mode === "orbit" || !look.overlays || !look.labels) return undefined;
    const survey = { ...this.#survey(), eyeHeight: world.defaults.eyeHeight };
    return headingOfMost(survey, spot, pointsOf(world).filter(({ text }) => text !== ""));
  }

  #survey(): MeasureContext {
    const { rig: { land }, look, options: { geo } } = this.#place.explorer;
    const world = this.#place.world(), { terrain, defaults } = world;
    const varying = geo && terrain.metric ? { geo, radius: defaults.radius } : undefined;
    return {
      land,
      scale: world.chunks?.scale ?? { cellX: terrain.cellX, cellY: terrain.cellY, varying },
      water: look.water,
      curvature: curvatureOf(world, { ...look, guessedCurvature: terrain.metric }),
      eyeHeight: terrain.metric && terrain.metresPerHeight
        ? SIGHT_HEIGHT / terrain.metresPerHeight
        : defaults.eyeHeight,
    };
  }

  /** A place's height, and the way to it from where the user is. */
  #describe(spot: Spot): string | null {
    const { rig, look } = this.#place.explorer, { land } = rig;
    if (!land.holds(spot)) return null;
    const { length, bearing } = courseOf(this.#survey(), rig.focus(look.water) ?? rig.camera, spot);
    // Far from the eye, a map in chunks has only coarse heights.
    const height = land.loaded ? NaN : land.ground(spot);
    const way = `${formatLength(land, length)} ${compassPoint(bearing)}`;
    return Number.isNaN(height) ? way : `${formatHeight(land, height)} high, ${way}`;
  }

  /** Draws the crosshair and the ruler over a frame of `view`, and says what they are on. */
  draw(frame: Image, pixelAspect: number, view: View, playing: boolean): Aim {
    const { rig } = this.#place.explorer, mark = this.#mark, survey = this.#survey();
    const hovered = this.#pointer && this.#target(this.#pointer);
    const pointing = hovered !== null || !view.block && (this.#crosshair || mark !== null);
    const target = hovered ?? (pointing ? this.#target(null) : rig.focus(view.water));
    const line = mark && target && this.#measure(survey, mark, target);
    if (mark) {
      const world = this.#place.world(), { width, height } = frame;
      const drawn = worldAsDrawn(world, view);
      this.#projection.aim(drawn, viewAsDrawn(world, view), width, height, pixelAspect);
      drawRuler(frame, this.#projection, survey, mark, line);
    }
    if (pointing || view.block && !playing) {
      drawCrosshair(frame, pixelAspect, hovered ? this.#pointer! : MIDDLE);
    }
    return {
      focus: target,
      pointing,
      distance: target && (pointing || view.block) ? this.#distanceTo(target, survey) : undefined,
      card: (north: number): MeasureCard | null =>
        mark && !this.#open ? cardOf(survey, line, north) : null,
    };
  }

  #measure(survey: MeasureContext, from: Spot, target: Spot): MeasuredLine {
    const world = this.#place.world(), to = nearestTwin(survey.land, from, target);
    const loaded = world.loaded && this.#lineGround.along(world, from, to);
    const land = loaded ? new TerrainQuery({ terrain: world.terrain, loaded }) : survey.land;
    return {
      ...measure({ ...survey, land }, from, to),
      to,
      rough: Boolean(world.loaded) && !loaded,
    };
  }

  /** From the eye, in a straight line at true scale. */
  #distanceTo(spot: Spot, survey: MeasureContext): number {
    const { camera, land } = this.#place.explorer.rig, { zScale, exaggeration } = land.terrain;
    const below = (camera.alt - land.surface(spot, survey.water)) * zScale / exaggeration;
    return length(courseOf(survey, camera, spot).length, below);
  }
}
