// What the page lays over the picture on request: the settings, the line for a place, and a
// measurement. Two buttons open the first two without a keyboard.

import type { Dialog, MeasureCard, PlaceDialog } from "../../explore/display.ts";
import type { Action, EditKey } from "../../input/events.ts";
import { append, browser, type Control } from "./dom.ts";
import { SettingsForm } from "./settings_form.ts";
import type { Stage } from "./stage.ts";

const MARKUP = `
<div id="tools"><button id="to-find" title="/">Go to</button><button id="to-settings" title="Tab">Settings</button></div>
<div id="place" role="dialog" hidden>
  <input id="place-text" aria-label="Place to go to" spellcheck="false" autocomplete="off">
  <div id="problem" role="alert"></div><div id="matches"></div>
</div>
<div id="measure" hidden>
  <div id="figures"></div>
  <svg id="chart" viewBox="0 -0.05 1 1.1" preserveAspectRatio="none" role="img" aria-label="Profile"><path id="ground"/></svg>
  <div id="range"></div>
</div>`;

const STYLE = `
  #tools { position: fixed; right: 0; bottom: 0; display: flex; gap: 1px; }
  #tools button, #matches button {
    font: inherit; color: inherit; border: 0; padding: 3px 10px; background: #10151cb8; cursor: pointer;
  }
  #tools button:hover, #matches button:hover { color: #ffd98a; }
  @container (max-width: 1400px) { #tools { bottom: 28px; } }
  #place, #measure { position: fixed; box-sizing: border-box; padding: 8px 12px; background: #10151cec; border-radius: 8px; }
  #place { left: 50%; top: 12%; transform: translateX(-50%); width: min(40em, 100%); z-index: 1; }
  #place input { font: inherit; width: 100%; box-sizing: border-box; padding: 4px 8px; color-scheme: dark; }
  #problem:not(:empty), #matches:not(:empty) { margin-top: 6px; }
  #matches button { display: block; width: 100%; text-align: left; background: none; }
  #matches button.selected { color: #10151c; background: #ffd98a; }
  #measure { left: 8px; bottom: 34px; max-width: calc(100% - 16px); display: flex; flex-wrap: wrap; gap: 4px 10px; white-space: pre; }
  @container (max-width: 800px) { #measure { bottom: 62px; } }
  #chart { width: 200px; height: 63px; fill: #8fae7e; }
  #range { color: #93a1b1; }
`;

const PLACE_KEYS: Readonly<Record<string, EditKey>> = {
  ArrowUp: "up",
  ArrowDown: "down",
  Enter: "enter",
};

export class Panels {
  readonly #stage: Stage;
  readonly #act: (action: Action) => void;
  readonly #settings: SettingsForm;
  readonly #input: Control;
  #open: Dialog["kind"] | undefined;
  #matches: string = "";

  constructor(stage: Stage, act: (action: Action) => void) {
    stage.add(MARKUP, STYLE);
    this.#stage = stage;
    this.#act = act;
    this.#settings = new SettingsForm(stage, act);
    for (const command of ["find", "settings"] as const) {
      stage.listen(stage.element(`to-${command}`), "click", () => {
        act({
          kind: "command",
          command: command === "find" && this.#open === "place" ? "dismiss" : command,
        });
      });
    }
    const input = this.#input = stage.element("place-text") as Control;
    stage.listen(input, "input", () => act({ kind: "type", text: input.value, whole: true }));
    stage.listen(input, "keydown", (event) => {
      event.stopPropagation();
      if (event.isComposing) return;
      if (event.key === "Escape") act({ kind: "command", command: "dismiss" });
      else if (Object.hasOwn(PLACE_KEYS, event.key)) {
        act({ kind: "edit", key: PLACE_KEYS[event.key] });
      } else return;
      event.preventDefault();
    });
  }

  showDialog(dialog: Dialog | null): void {
    const changed = dialog?.kind !== this.#open;
    this.#open = dialog?.kind;
    // What is hidden would keep the focus, and with it the next key, until the page is drawn again.
    if (changed) this.#input.getRootNode().activeElement?.blur();
    this.#settings.show(dialog?.kind === "settings" ? dialog.rows : null);
    this.#stage.element("place").hidden = dialog?.kind !== "place";
    if (dialog?.kind === "place") this.#showPlace(dialog, changed);
    if (changed && dialog) browser.document.exitPointerLock?.();
    else if (changed) this.#stage.canvas.focus();
  }

  #showPlace({ text, matches, selected, hint, problem }: PlaceDialog, opening: boolean): void {
    const stage = this.#stage, list = stage.element("matches"), input = this.#input;
    if (input.value !== text) input.value = text;
    input.setAttribute("placeholder", `Go to ${hint}`);
    if (opening) input.focus();
    stage.element("problem").textContent = problem ?? "";
    if (this.#matches === (this.#matches = JSON.stringify([matches, selected]))) return;
    list.textContent = "";
    matches.forEach((textContent: string, index: number): void => {
      const className = index === selected ? "selected" : "";
      const button = append(list, "button", { textContent, className, tabIndex: -1 });
      stage.listen(button, "click", () => this.#act({ kind: "choose", index }));
    });
  }

  showMeasure(card: MeasureCard | null): void {
    const stage = this.#stage;
    stage.element("measure").hidden = card === null;
    if (card === null) return;
    const { lines, chart } = card, heights = chart?.heights ?? [];
    const outline = heights.map((height, at) =>
      `${at / (heights.length - 1)},${1 - (height ?? -1)}`
    );
    stage.element("figures").textContent = lines.map((line) => line.padEnd(chart ? 32 : 0)).join(
      "\n",
    );
    stage.element("chart").style.display = chart ? "" : "none";
    stage.element("ground").setAttribute("d", `M0,2 ${outline.join(" ")} 1,2Z`);
    stage.element("range").textContent = chart ? `${chart.high}\n\n${chart.low}` : "";
  }
}
