// What the colours on the ground mean.
import { labelOf, type Legend, type LegendEntry } from "../../core/layers.ts";
import type { BakedLook } from "../../options/look.ts";
import type { Rgb } from "../../raster/sampling/colour.ts";
import { isHiddenByDrape } from "../lighting.ts";
import type { World } from "../world.ts";
import { heightStops, SLOPE_COLOURS, TOO_STEEP } from "./palettes.ts";
import { classColours, SEEN } from "./tints.ts";

function heightUnit({ terrain: { metresPerHeight } }: World): string {
  if (metresPerHeight === 1) return " (m)";
  return Math.abs((metresPerHeight ?? 0) - 0.3048) < 1e-5 ? " (ft)" : "";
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

/** A legend for each layer whose colours carry data, from the lowest layer up. */
export function legendsOf(world: World, look: BakedLook): Legend[] {
  const { drape, viewshed, terrain } = world;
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
