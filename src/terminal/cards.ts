// The settings panel, the line for a place and a measurement, as lines of text over the picture.

import { BARS, fitted, oneLine, widthOf, wrapText } from "../core/text.ts";
import type { Hud, MeasureCard, PlaceDialog, SettingsDialog } from "../explore/display.ts";
import { clamp } from "../math/scalar.ts";

export interface CardLine {
  readonly text: string;
  readonly style?: "selected" | "faint" | "strong";
}

/** Lines of one width, at the picture's left edge. */
export interface Card {
  readonly row: number;
  readonly columns: number;
  readonly lines: readonly CardLine[];
}

const PANEL_COLUMNS = 38, LABEL_COLUMNS = 15, KEY_COLUMNS = 4;
const PLACE_COLUMNS = 64;
const CHART_COLUMNS = 30;
const PLAIN_BARS = " __..--##";

/** The end of a text that is being typed, with a cursor. */
function field(text: string, columns: number): string {
  const letters = [...text.replace(/\s/g, " ")];
  while (letters.length > 0 && widthOf(letters.join("")) >= columns) letters.shift();
  return `${letters.join("")}_`;
}

/** A list that is taller than the picture scrolls, and keeps the selected row in its middle. */
function settingsLines({ rows, selected, draft }: SettingsDialog, height: number): CardLine[] {
  const inner = PANEL_COLUMNS - 2, valueColumns = inner - LABEL_COLUMNS - KEY_COLUMNS;
  const room = clamp(height - 2, 1, rows.length), { choices, help } = rows[selected];
  const first = clamp(selected - (room >> 1), 0, rows.length - room);
  const list = rows.slice(first, first + room).map(({ label, value, keys }, at): CardLine => {
    const chosen = first + at === selected;
    const shown = !chosen
      ? `  ${value}`
      : draft === null
      ? `< ${value} >`
      : `  ${field(draft, valueColumns - 3)}`;
    return {
      text: fitted(label, LABEL_COLUMNS) + fitted(shown, valueColumns) + keys.padStart(KEY_COLUMNS),
      style: chosen ? "selected" : undefined,
    };
  });
  const more = `${first > 0 ? "↑" : ""}${first + room < rows.length ? "↓" : ""}`;
  const title = `Settings${more && ` (${more} more)`}`.padEnd(inner - 10) + "Esc closes";
  const keys = draft !== null
    ? "a value, or auto · Enter sets it"
    : `↑↓ choose · ←→ change${choices ? "" : " · Enter type"}`;
  const about = ["", ...wrapText(help, inner)];
  const foot = [...room + 2 + about.length <= height ? about : [], keys];
  return [
    { text: title, style: "strong" },
    ...list,
    ...foot.map((text): CardLine => ({ text, style: "faint" })),
  ];
}

function placeLines(dialog: PlaceDialog, inner: number): CardLine[] {
  const { text, matches, selected, hint, problem } = dialog;
  const above: CardLine[] = problem
    ? wrapText(problem, inner).map((text) => ({ text }))
    : matches.length > 0
    ? matches.map((match, at) => ({
      text: oneLine(match),
      style: at === selected ? "selected" : undefined,
    }))
    : [{ text: hint, style: "faint" }];
  return [...above, { text: `Go to: ${field(text, inner - 7)}`, style: "strong" }];
}

/** The figures, and beside them the profile from the mark to the crosshair. */
function measureLines({ lines, chart }: MeasureCard, plain: boolean): CardLine[] {
  if (chart === null) return lines.map((text) => ({ text }));
  const { heights, low, high } = chart,
    bars = plain ? PLAIN_BARS : BARS,
    each = heights.length / CHART_COLUMNS;
  const eighths = Array.from({ length: CHART_COLUMNS }, (_, at): number => {
    const top = Math.max(...heights.slice(at * each, (at + 1) * each).map((one) => one ?? -1));
    return top < 0 ? 0 : 1 + Math.round(top * (8 * lines.length - 1));
  });
  return lines.map((line, row): CardLine => {
    const below = lines.length - 1 - row, scale = row === 0 ? high : below === 0 ? low : "";
    const slice = eighths.map((top) => bars[clamp(top - 8 * below, 0, 8)]).join("");
    return { text: `${line.padEnd(34)} ${slice} ${scale.padEnd(8)}` };
  });
}

/** The one card to show on a picture of this size, if any. `plain` is for want of block characters. */
export function cardFor(
  { dialog, measure }: Hud,
  columns: number,
  rows: number,
  plain: boolean,
): Card | null {
  if (dialog?.kind === "settings") {
    const lines = settingsLines(dialog, rows).slice(0, rows);
    return { row: 0, columns: Math.min(PANEL_COLUMNS, columns), lines };
  }
  const width = Math.min(PLACE_COLUMNS, columns);
  const all = dialog ? placeLines(dialog, width - 2) : measure && measureLines(measure, plain);
  if (!all) return null;
  const lines = all.slice(-rows), widest = Math.max(...lines.map(({ text }) => widthOf(text)));
  return {
    row: rows - lines.length,
    columns: dialog ? width : Math.min(widest + 2, columns),
    lines,
  };
}
