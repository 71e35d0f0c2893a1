// What the colours on the ground mean.
import type { Rgb } from "../../core/grid.ts";
import { labelOf, type Legend, type LegendEntry } from "../../core/layers.ts";
import { FOOT } from "../../geo/georeference.ts";
import type { BakedLook } from "../../options/look.ts";
import { encode } from "../../raster/sampling/colour.ts";
import { isHiddenByDrape, isNatural } from "../light/lighting.ts";
import type { World } from "../world.ts";
import { SUMMER } from "./cover_colours.ts";
import { heightStops, SLOPE_COLOURS, TOO_STEEP } from "./palettes.ts";
import { classColours, SEEN } from "./tints.ts";

function heightUnit({ terrain: { metresPerHeight } }: World): string {
  if (metresPerHeight === 1) return " (m)";
  return Math.abs((metresPerHeight ?? 0) - FOOT) < 1e-5 ? " (ft)" : "";
}

function paletteLegend(world: World, { palette, maxSlope }: BakedLook): Legend | null {
  if (palette === "natural") return null;
  if (palette === "slope") {
    const entry = (value: number, colour: Rgb): LegendEntry => ({
      value,
      label: `${labelOf(value)}°`,
      colour,
    });
    const gentle = SLOPE_COLOURS.map((colour, at) => entry(maxSlope * at / 2, colour));
    const steep = [maxSlope, Math.min(90, maxSlope * 4 / 3)].map((at) => entry(at, TOO_STEEP));
    return { title: "Slope", kind: "ramp", entries: [...gentle, ...steep] };
  }
  const entries = heightStops(world.cover, palette)
    .map(({ value, colour }): LegendEntry => ({ value, label: labelOf(value), colour }));
  return { title: `Height${heightUnit(world)}`, kind: "ramp", entries };
}

function classLegend(classes: readonly number[]): Legend {
  const entries = classColours(classes.length).map((colour: Rgb, at: number): LegendEntry => ({
    value: classes[at],
    label: at + 1 < classes.length ? `${classes[at]}–${classes[at + 1]}°` : `${classes[at]}°+`,
    colour,
  }));
  return { title: "Slope", kind: "classes", entries };
}

/** The covers that a legend names, by their places in a table of colours. */
const NAMED_COVERS = { Snow: 7, Rock: 6, Heath: 4, Forest: 3, Pasture: 2, Meadow: 1 };

/** What the natural colours of a summer on Earth stand for. They are invented, and it says so. */
export function coverLegend(world: World, look: BakedLook): Legend[] {
  const { cover, options, texture, drape } = world;
  const usual = cover.body === "earth" && !options.winter && options.quality !== "plain";
  if (!usual || world.cave || texture || drape && look.opacity > 0 || !isNatural(world, look)) {
    return [];
  }
  const entries = Object.entries(NAMED_COVERS).map(([label, value]): LegendEntry => {
    const [red, green, blue] = SUMMER.subarray(4 * value);
    return { value, label, colour: [encode(red), encode(green), encode(blue)] };
  });
  return [{ title: "Cover (illustrative)", kind: "classes", entries }];
}

/** Whether any ground is striped, as data colours stripe what was made up to fill a void. */
export function isHatched(world: World, look: BakedLook): boolean {
  const coloured = look.palette !== "natural" && !isHiddenByDrape(world, look);
  return !world.cave && world.terrain.filled !== undefined &&
    (coloured || !!(look.slopeClasses ?? world.viewshed));
}

/** A legend for each layer whose colours carry data, from the lowest layer up. */
export function legendsOf(world: World, look: BakedLook): Legend[] {
  const { drape, viewshed, terrain } = world;
  if (world.cave) return [];
  const eye = viewshed && `${labelOf(viewshed.height)}${terrain.metric ? " m" : ""}`;
  const seen = { value: 1, label: `Seen from ${eye} up`, colour: SEEN };
  const legends: (Legend | null | undefined)[] = [
    isHiddenByDrape(world, look) ? null : paletteLegend(world, look),
    look.opacity > 0 ? drape?.legend : null,
    look.slopeClasses && classLegend(look.slopeClasses),
    viewshed && { title: "Viewshed", kind: "classes", entries: [seen] },
  ];
  return legends.flatMap((legend) => legend ?? []);
}
