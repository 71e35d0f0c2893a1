// Labels as the page's own text, which stays sharp however coarse the picture under it is.

import { inkOf } from "../../scene/overlays/label_drawing.ts";
import { LabelLayout, type Sighting } from "../../scene/overlays/label_layout.ts";
import { browser, type Context2d, type Element } from "./dom.ts";
import type { Stage } from "./stage.ts";

/** As in the stage's style sheet, in CSS pixels. */
const FONT = "600 14px system-ui, sans-serif";
const LINE = 17, STEM = 1, GAP = 4;
/** The stem stops short of the point's dot. */
const DOT = 3;

export class PageLabels {
  readonly #stage: Stage;
  readonly #layout: LabelLayout = new LabelLayout();
  readonly #ruler: Context2d = browser.document.createElement("canvas").getContext("2d");
  readonly #widths: Map<string, number> = new Map();
  /** Each label's element, by its point. */
  readonly #shown: Map<number, Element> = new Map();

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#ruler.font = FONT;
  }

  show(sightings: readonly Sighting[]): void {
    const { document } = browser, { width, height } = this.#stage;
    const widthOf = ({ text }: Sighting): number => this.#widthOf(text) + GAP;
    const sheet = { width, height, line: LINE, em: LINE, stem: STEM, widthOf };
    const gone = new Map(this.#shown);
    const labels = this.#layout.place(sightings, sheet);
    for (const { sighting, left, right, top, y, flipped, opacity } of labels) {
      const element = this.#shown.get(sighting.id) ??
        this.#stage.element("labels").appendChild(document.createElement("div"));
      this.#shown.set(sighting.id, element);
      gone.delete(sighting.id);
      if (element.textContent !== sighting.text) element.textContent = sighting.text;
      element.className = flipped ? "flipped" : "";
      Object.assign(element.style, {
        transform: `translate(${Math.round(left)}px, ${Math.round(top)}px)`,
        width: `${Math.round(right - left)}px`,
        height: `${Math.round(y - top - DOT)}px`,
        color: `rgb(${inkOf(sighting)})`,
        opacity: opacity.toFixed(1),
      });
    }
    for (const [id, element] of gone) {
      element.remove();
      this.#shown.delete(id);
    }
  }

  #widthOf(text: string): number {
    if (!this.#widths.has(text)) this.#widths.set(text, this.#ruler.measureText(text).width);
    return this.#widths.get(text)!;
  }
}
