// Draws finished pictures, for `render`, the library and the P key alike.

import { UsageError } from "../core/errors.ts";
import type { Rgb } from "../core/grid.ts";
import { labelOf, type Legend } from "../core/layers.ts";
import { printable } from "../core/text.ts";
import { type Frame, type FrameSize, mostSamples } from "../frame/frame.ts";
import type { DrawOptions, Renderer } from "../frame/renderer.ts";
import type { Georeference } from "../geo/georeference.ts";
import { openPlaces, type Places } from "../geo/place.ts";
import type { FigureOptions } from "../options/figure.ts";
import { bakedPart, type Look } from "../options/look.ts";
import { coverLegend, isHatched, legendsOf } from "../scene/bake/legend.ts";
import {
  captionFitting,
  type Fitting,
  legendFitting,
  northArrowFitting,
  scaleBarFitting,
} from "../scene/figure/furniture.ts";
import { emOf, type FigureLayout, layOut } from "../scene/figure/layout.ts";
import { type Inks, Pen } from "../scene/figure/pen.ts";
import { PlanView } from "../scene/figure/plan_view.ts";
import type { Backdrop } from "../scene/still/backdrop.ts";
import type { Margins, View } from "../scene/view.ts";
import type { World } from "../scene/world.ts";

export interface FigureSubject {
  readonly world: World;
  readonly geo: Georeference | null;
  readonly size: FrameSize;
  /** The look that it opens with. */
  readonly look: Look;
  /** Whether it is to be laid over other maps, and so must have no shadow around it. */
  readonly layer?: boolean;
  /** The pitch that was asked for, if any. */
  readonly pitch?: number;
}

const DARK: Rgb = [38, 42, 48], LIGHT: Rgb = [250, 250, 248], NIGHT: Rgb = [14, 19, 26];
/** Up to this many pixels, clean edges take 3 × 3 samples; a larger picture does with 2 × 2. */
const SMALL_PICTURE = 2.5e6;
/** What fittings may letter besides their legends' own words. */
const FIGURES = "0123456789.-+e° Nkm", NO_DATA = "No data, filled in";

/** The colour that the option `background` names: null for transparent. */
export async function backgroundOf(text: string): Promise<Rgb | null> {
  const name = text.toLowerCase(), hex = /^#?([\da-f]{3}|[\da-f]{6})$/.exec(name)?.[1];
  if (name === "transparent" || name === "none") return null;
  if (hex) {
    const value = parseInt(hex.length === 3 ? hex.replace(/./g, "$&$&") : hex, 16);
    return [value >> 16, value >> 8 & 255, value & 255];
  }
  const { default: colours } = await import("npm:color-name@2.1.1");
  if (Object.hasOwn(colours, name)) return colours[name as keyof typeof colours];
  throw new UsageError(
    `the background "${printable(text)}" is not transparent, a CSS colour's name or '#rrggbb'`,
  );
}

function inksOn(backdrop: Backdrop | null): Inks {
  if (!backdrop) return { ink: LIGHT, paper: NIGHT };
  const paper = backdrop.colour ?? [255, 255, 255];
  return { ink: 0.3 * paper[0] + 0.59 * paper[1] + 0.11 * paper[2] > 130 ? DARK : LIGHT, paper };
}

function legendsFor(world: World, look: Look): Legend[] {
  const baked = bakedPart(look), legends = legendsOf(world, baked);
  return legends.length > 0 ? legends : coverLegend(world, baked);
}

export class Figure {
  /** With as many samples as clean edges need. */
  readonly size: FrameSize;
  readonly #subject: FigureSubject;
  readonly #options: FigureOptions;
  readonly #title: readonly string[];
  readonly #notes: Set<string> = new Set();
  #backdrop: Backdrop | null = null;
  #places: Places | null = null;
  #loadTypeface: ((text: string) => Pen["typeface"]) | null = null;

  static async open(options: FigureOptions, subject: FigureSubject): Promise<Figure> {
    const figure = new Figure(options, subject), { geo, layer } = subject;
    const { background, legend, scaleBar, northArrow } = options;
    if (background !== undefined) {
      figure.#backdrop = { colour: await backgroundOf(background), shadowed: !layer };
    }
    if (figure.#title.length > 0 || legend || scaleBar || northArrow) {
      figure.#loadTypeface = (await import("../formats/vector/typeface.ts")).loadTypeface;
    }
    if (northArrow && geo?.crs.kind === "plane") figure.#places = await openPlaces(geo);
    return figure;
  }

  private constructor(options: FigureOptions, subject: FigureSubject) {
    const { world, size } = subject, { width, height, samples = 1 } = size;
    const fine = options.background !== undefined || world.options.quality === "best";
    const clean = Math.min(width * height > SMALL_PICTURE ? 2 : 3, mostSamples(width, height));
    this.size = { ...size, samples: fine && samples === 1 ? clean : samples };
    this.#subject = subject;
    this.#options = options;
    this.#title = (options.title ?? "").normalize().split(/\r?\n|\\n/)
      .map((line: string): string => line.replace(/\p{C}|\s+/gu, " ").trim()).filter(Boolean);
  }

  /** What has been left out, and why. */
  get notes(): readonly string[] {
    return [...this.#notes];
  }

  /** The room that a framed map must leave for its shadow and the lettering. */
  get margins(): Margins | undefined {
    if (this.#loadTypeface) return this.#layOut(this.#subject.look, null).margins;
    if (!this.#backdrop?.shadowed) return undefined;
    const { width, height } = this.size, side = 0.05 * Math.min(width, height);
    return { left: side / width, right: side / width, top: side / height, bottom: side / height };
  }

  planOf(view: View): PlanView {
    const { world, geo } = this.#subject;
    return new PlanView(world, view, geo, this.size.width, this.size.height);
  }

  /** `renderer` must have the world as `forStills` gives it. */
  async draw(renderer: Renderer, view: View, options: DrawOptions = {}): Promise<Frame> {
    const layout = this.#loadTypeface && this.#layOut(view, this.planOf(view));
    const frame = await renderer.draw(view, this.size, {
      ...options,
      buffers: options.buffers || layout !== null,
      taken: layout?.taken,
      backdrop: this.#backdrop,
    });
    const stencil = view.block || this.#backdrop ? frame.stencil : null;
    layout?.draw({ ...frame, stencil });
    return frame;
  }

  /** A small picture with the same colours. */
  preview(renderer: Renderer, view: View, width: number, height: number): Promise<Frame> {
    return renderer.draw(view, { ...this.size, width, height }, { backdrop: this.#backdrop });
  }

  /** Without a `plan`, it is laid out only to be measured. */
  #layOut(look: Look, plan: PlanView | null): FigureLayout {
    const { legend, scaleBar, northArrow } = this.#options,
      { width, height } = this.size,
      { world } = this.#subject;
    const legends = legend ? legendsFor(world, look) : [];
    const exaggeration = plan?.exaggeration ??
      (this.#subject.pitch === -90 ? 1 : look.exaggerate ?? world.defaults.exaggeration);
    const stretched = exaggeration === 1 ? "" : `Heights exaggerated ${labelOf(exaggeration)}×`;
    const words = legends.flatMap(({ title, entries }) => [title, ...entries.map((e) => e.label)]);
    const typeface = this.#loadTypeface!(
      [FIGURES, NO_DATA, stretched, ...this.#title, ...words].join(""),
    );
    const pen = new Pen(typeface, inksOn(this.#backdrop), emOf(width, height));
    const fittings: Fitting[] = [], scale = plan?.scale ?? 1;
    if ([...this.#title.join("")].some((character) => !typeface[character])) {
      this.#notes.add(
        "Part of the title is drawn as boxes: its font has only Latin, Greek and Cyrillic.",
      );
    }
    if (legend && legends.length === 0) {
      const hint = world.cave ? "" : "; try --palette elevation";
      this.#notes.add(`There is no legend: these colours carry no data${hint}.`);
    }
    if (scaleBar && typeof scale === "string") this.#notes.add(`There is no scale bar: ${scale}.`);
    else if (scaleBar) fittings.push(scaleBarFitting(pen, scale as number));
    if ((legend || scaleBar) && stretched) fittings.push(captionFitting(pen, stretched));
    if (legend && isHatched(world, bakedPart(look))) {
      fittings.push(captionFitting(pen, NO_DATA, true));
    }
    fittings.push(...legends.map((one: Legend): Fitting => legendFitting(pen, one)));
    if (northArrow) {
      // Engines differ in the last bits of a projection.
      const north = plan && this.#places?.describe(...plan.centre).north || 0;
      fittings.push(northArrowFitting(pen, plan?.angleOf(Math.round(north * 100) / 100) ?? 0));
    }
    return layOut(pen, width, height, this.#title, fittings);
  }
}
