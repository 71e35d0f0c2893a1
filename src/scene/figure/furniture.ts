// A figure's legends, scale bar and north arrow. Each is a box of a known size that can draw itself.
import type { Image, Rgb } from "../../core/grid.ts";
import { labelOf, type Legend, type LegendEntry } from "../../core/layers.ts";
import { cosDeg, sinDeg } from "../../math/portable.ts";
import { mixRgb } from "../../raster/sampling/colour.ts";
import type { Pen } from "./pen.ts";

export interface Fitting {
  /** In pixels. */
  readonly width: number;
  readonly height: number;
  draw(image: Image, left: number, top: number): void;
}

/** In ems: the length of a ramp and the most of a scale bar, a row of a legend, and the size of labels. */
const BAR_LENGTH: number = 12;
const ROW = 1.45, SMALL = 0.85;
/** A legend's further classes are only counted. */
const MOST_CLASSES = 12;

/** The greatest of 1, 2 and 5 times a power of ten that is at most `most`. */
function roundNumber(most: number): number {
  let power = 1;
  while (power > most) power /= 10;
  while (power * 10 <= most) power *= 10;
  return Number(([5, 2, 1].find((digit) => digit * power <= most)! * power).toPrecision(1));
}

function colourAt(entries: readonly LegendEntry[], value: number): Rgb {
  const above = entries.findIndex((entry: LegendEntry): boolean => entry.value > value);
  if (above <= 0) return entries.at(above)!.colour;
  const low = entries[above - 1], high = entries[above];
  return mixRgb(low.colour, high.colour, (value - low.value) / (high.value - low.value));
}

/** Round values between `low` and `high`, as many as there is room to label. */
function ticksOf(pen: Pen, low: number, high: number, unit: string): number[] {
  for (let rough = (high - low) / 6;; rough *= 1.5) {
    const step = roundNumber(rough), ticks: number[] = [];
    for (let n = Math.ceil(low / step - 1e-9); n * step <= high + step * 1e-9; n++) {
      ticks.push(n * step + 0);
    }
    const widest = Math.max(0, ...ticks.map((tick) => pen.widthOf(labelOf(tick) + unit, SMALL)));
    if (ticks.length < 3 || step / (high - low) * BAR_LENGTH > widest / pen.em + 0.6) return ticks;
  }
}

function ramp(pen: Pen, { title, entries }: Legend): Fitting {
  const { em, line } = pen, length = Math.round(BAR_LENGTH * em);
  const low = entries[0].value, high = entries.at(-1)!.value;
  const unit = entries[0].label.endsWith("°") ? "°" : "";
  return {
    width: Math.max(length, pen.widthOf(title)),
    height: 3.55 * em,
    draw(image: Image, left: number, top: number): void {
      const from = top + 1.35 * em, to = top + 2.25 * em;
      pen.write(image, title, left, top + 0.75 * em);
      for (let x = 0; x < length; x++) {
        const colour = colourAt(entries, low + (high - low) * (x + 0.5) / length);
        pen.fill(image, left + x, left + x + 1, from, to, colour);
      }
      for (const tick of ticksOf(pen, low, high, unit)) {
        const x = Math.round(left + (length - line) * (tick - low) / (high - low));
        const label = labelOf(tick) + unit;
        pen.write(image, label, x + (line - pen.widthOf(label, SMALL)) / 2, to + 1.25 * em, SMALL);
        pen.fill(image, x, x + line, to, to + 0.3 * em, pen.ink);
      }
    },
  };
}

function classes(pen: Pen, { title, entries }: Legend): Fitting {
  const { em } = pen, shown = entries.slice(0, MOST_CLASSES), more = entries.length - shown.length;
  const labels = [...shown.map(({ label }) => label), ...more > 0 ? [`+${more}`] : []];
  const column = 2.6 * em + Math.max(...labels.map((label) => pen.widthOf(label, SMALL)));
  const columns = labels.length > 3 && 2 * column <= (BAR_LENGTH + 1) * em ? 2 : 1;
  const rows = Math.ceil(labels.length / columns);
  return {
    width: Math.max(column * columns - em, pen.widthOf(title)),
    height: (0.9 + rows * ROW) * em,
    draw(image: Image, left: number, top: number): void {
      pen.write(image, title, left, top + 0.75 * em);
      labels.forEach((label: string, at: number): void => {
        const x = Math.round(left + Math.floor(at / rows) * column);
        const y = Math.round(top + (1.35 + at % rows * ROW) * em), side = Math.round(em);
        pen.write(image, label, x + 1.55 * em, y + 0.8 * em, SMALL);
        if (at >= shown.length) return;
        // An outline, for a colour that is the paper's own.
        pen.fill(image, x, x + side, y, y + side, mixRgb(shown[at].colour, pen.ink, 0.35));
        const edge = pen.line;
        pen.fill(image, x + edge, x + side - edge, y + edge, y + side - edge, shown[at].colour);
      });
    },
  };
}

export function legendFitting(pen: Pen, legend: Legend): Fitting {
  const { kind, entries } = legend;
  if (kind === "classes") return classes(pen, legend);
  return entries[0].value < entries.at(-1)!.value
    ? ramp(pen, legend)
    : classes(pen, { ...legend, entries: entries.slice(0, 1) });
}

/** A line of small type. With `hatched`, it explains the stripes on ground that fills a void. */
export function captionFitting(pen: Pen, text: string, hatched: boolean = false): Fitting {
  const { em } = pen, indent = hatched ? 1.55 * em : 0, side = Math.round(em);
  return {
    width: indent + pen.widthOf(text, SMALL),
    height: 0.8 * em,
    draw(image: Image, left: number, top: number): void {
      pen.write(image, text, left + indent, top + 0.8 * em, SMALL);
      for (let y = 0; hatched && y < side; y++) {
        pen.fill(image, left, left + side, top + y, top + y + 1, [226, 226, 226]);
        for (let x = -y; x < side; x += side / 2) {
          const from = left + Math.max(x, 0), to = left + Math.min(x + side / 4, side);
          if (from < to) pen.fill(image, from, to, top + y, top + y + 1, [70, 70, 78]);
        }
      }
    },
  };
}

/** A chequered bar of a round length, from the outside of one end to that of the other. */
export function scaleBarFitting(pen: Pen, metresPerPixel: number): Fitting {
  const { em, line } = pen, metres = roundNumber(BAR_LENGTH * em * metresPerPixel);
  const length = metres / metresPerPixel, [size, unit] = metres < 1000 ? [1, "m"] : [1000, "km"];
  const parts = metres.toExponential().startsWith("2") ? 4 : 5, number = labelOf(metres / size);
  return {
    width: BAR_LENGTH * em,
    height: 1.6 * em,
    draw(image: Image, left: number, top: number): void {
      const from = Math.round(top + 1.1 * em), to = from + Math.max(Math.round(0.42 * em), 3);
      const label = `${number} ${unit}`, right = left + length;
      pen.write(image, "0", left, top + 0.7 * em, SMALL);
      pen.write(image, label, right - pen.widthOf(label, SMALL), top + 0.7 * em, SMALL);
      pen.fill(image, left, right, from, to, pen.ink);
      for (let part = 1; part < parts; part += 2) {
        const start = left + length * part / parts,
          end = Math.min(start + length / parts, right - line);
        pen.fill(image, start, end, from + line, to - line, pen.paper);
      }
    },
  };
}

/** A needle whose left half is solid and whose right half is hollow. */
const NEEDLE = [
  [0, -1, 0.4, 0.85, 0, 0.48, -0.4, 0.85],
  [0.02, -0.6, 0.02, 0.41, 0.29, 0.66],
];

/** `angle` is in degrees clockwise from the picture's top. */
export function northArrowFitting(pen: Pen, angle: number): Fitting {
  const { em } = pen, sine = sinDeg(angle), cosine = cosDeg(angle);
  const radius = 1.35 * em, reach = radius + 0.7 * em, half = reach + 0.45 * em;
  const turned = NEEDLE.map((polygon: number[]): number[] =>
    polygon.map((one, at) =>
      at & 1 ? polygon[at - 1] * sine + one * cosine : one * cosine - polygon[at + 1] * sine
    )
  );
  // The box holds the needle and its letter, wherever that has swung to.
  const before = Math.max(radius * Math.max(Math.abs(sine), 0.5), -half * sine);
  const above = Math.max(radius, half * cosine);
  return {
    width: before + Math.max(radius, half * sine),
    height: above + Math.max(radius, -half * cosine),
    draw(image: Image, left: number, top: number): void {
      const x = left + before, y = top + above;
      pen.shape(image, turned, x - radius, y - radius, 2 * radius);
      pen.write(
        image,
        "N",
        x + reach * sine - pen.widthOf("N") / 2,
        y - reach * cosine + 0.36 * em,
      );
    },
  };
}
