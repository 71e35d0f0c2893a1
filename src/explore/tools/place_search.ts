// The line where a place is typed, with the names in the overlays that match it.

import { InputError } from "../../core/errors.ts";
import { searchFeatures } from "../../core/feature_names.ts";
import type { Overlay } from "../../core/features.ts";
import { excerpt } from "../../core/text.ts";
import type { EditKey } from "../../input/events.ts";
import { wrap } from "../../math/scalar.ts";
import { isName, parsePlace } from "../../options/places.ts";
import type { Spot } from "../../terrain/query/query.ts";
import type { PlaceDialog } from "../display.ts";
import { edited } from "./settings.ts";

/** Finds the cell of a place that is given by coordinates, or rejects with the reason. */
export type Locate = (text: string) => Promise<readonly [number, number]>;

/** What a search needs of the exploration. */
export interface Searchable {
  overlays(): readonly Overlay[];
  /** A few words that tell one place from another. Null if it is off the map. */
  describe(spot: Spot): string | null;
  readonly locate?: Locate;
}

interface Found extends Spot {
  readonly name: string;
  readonly detail: string;
}

const MOST_MATCHES = 6, LONGEST_TEXT = 120;

export class PlaceSearch {
  readonly #subject: Searchable;
  #text: string = "";
  #matches: Found[] = [];
  #selected: number = 0;
  /** Why the last try failed. */
  problem: string | null = null;

  constructor(subject: Searchable) {
    this.#subject = subject;
  }

  get dialog(): PlaceDialog {
    const named = this.#subject.overlays().length > 0;
    return {
      kind: "place",
      text: this.#text,
      matches: this.#matches.map(({ name, detail }) => `${name} (${detail})`),
      selected: this.#selected,
      hint: `${named ? "a name, " : ""}LAT,LON, xy:X,Y or cell:COL,ROW`,
      problem: this.problem,
    };
  }

  type(text: string, whole: boolean = false): void {
    this.#text = (whole ? text : this.#text + text).slice(0, LONGEST_TEXT);
    [this.#matches, this.#selected, this.problem] = [[], 0, null];
    if (!isName(this.#text)) return;
    for (const { name, at: [col, row] } of searchFeatures(this.#text, this.#subject.overlays())) {
      const detail = this.#subject.describe({ col, row });
      if (detail !== null && this.#matches.push({ name, col, row, detail }) === MOST_MATCHES) break;
    }
  }

  edit(key: EditKey): void {
    if (key === "backspace" || key === "clear") this.type(edited(this.#text, key), true);
    else if (key === "up" || key === "down") this.select(this.#selected + (key === "up" ? -1 : 1));
  }

  select(index: number): void {
    this.#selected = wrap(index, Math.max(this.#matches.length, 1));
  }

  /** The place that was typed or chosen. Rejects with the reason if there is none. */
  async find(): Promise<Spot & { readonly name: string }> {
    const text = this.#text.trim(), { locate, overlays } = this.#subject;
    if (this.#matches.length > 0) return this.#matches[this.#selected];
    const place = parsePlace(text, "geo") ?? parsePlace(text, "cell");
    if (place === undefined) {
      throw new InputError(
        overlays().length > 0 && isName(text)
          ? `Nothing on the map is named ${excerpt(text)}.`
          : `Give ${this.dialog.hint}.${isName(text) ? " Names come from overlays." : ""}`,
      );
    }
    const inCells = /^cell:/i.test(text) || !locate && parsePlace(text, "cell")?.system === "cell";
    if (!inCells && !locate) throw new InputError("Only cell:COL,ROW can be found here.");
    const [col, row] = inCells ? parsePlace(text, "cell")!.at : await locate!(text);
    if (this.#subject.describe({ col, row }) === null) {
      throw new InputError(`${text} is off the map.`);
    }
    return { col, row, name: text };
  }
}
