// The settings panel, as HTML controls.

import type { Setting } from "../../explore/display.ts";
import type { Action, Command } from "../../input/events.ts";
import { append, type Control } from "./dom.ts";
import type { Stage } from "./stage.ts";

const MARKUP = `<div id="settings" role="dialog" aria-label="Settings" tabindex="-1" hidden></div>`;

const STYLE = `
  #settings {
    position: fixed; left: 8px; top: 8px; width: 310px; max-width: calc(100% - 16px);
    max-height: calc(100% - 48px); box-sizing: border-box; padding: 8px 12px; overflow: auto;
    font: 13px/1.5 system-ui, sans-serif; background: #10151cec; border-radius: 8px; outline: 0;
    color-scheme: dark; accent-color: #ffd98a; pointer-events: auto; z-index: 1;
  }
  #settings div { display: flex; align-items: center; gap: 4px; min-height: 25px; }
  #settings label, #settings b { flex: 1; }
  #settings b { color: #ffd98a; }
  #settings h2 { margin: 6px 0 0; font-size: 11px; color: #93a1b1; text-transform: uppercase; }
  #settings kbd { width: 24px; text-align: right; white-space: pre; color: #93a1b1; }
  #settings :is(input, select, button) { font: inherit; height: 22px; box-sizing: border-box; }
  #settings input[type=text] { width: 92px; text-align: center; }
  #settings select { width: 148px; }
  #settings button { width: 24px; padding: 0; }
`;

function isSwitch({ choices }: Setting): boolean {
  return ["off,on", "on,off"].includes(String(choices));
}

export class SettingsForm {
  readonly #stage: Stage;
  readonly #act: (action: Action) => void;
  readonly #form: Control;
  /** Each row's control, and the value that it was last given. */
  #controls: { control: Control; value: string | null }[] = [];
  /** Stands for the rows that the controls were made for. */
  #layout: string = "";

  constructor(stage: Stage, act: (action: Action) => void) {
    stage.add(MARKUP, STYLE);
    this.#stage = stage;
    this.#act = act;
    const form = this.#form = stage.element("settings") as Control;
    stage.listen(form, "keydown", (event) => {
      const { key, target } = event, step = ["ArrowUp", "", "ArrowDown"].indexOf(key) - 1;
      // Once a control has the focus, Tab goes on to the next one.
      if (key === "Escape" || key === "Tab" && target === form) {
        // Losing the focus would otherwise set a value that is half typed.
        for (const { control, value } of this.#controls) control.value = value ?? "";
        act({ kind: "command", command: key === "Tab" ? "settings" : "dismiss" });
        event.preventDefault();
      } else if (Math.abs(step) === 1) {
        const at = this.#controls.findIndex(({ control }) => control === target);
        this.#controls.at((at < 0 ? Math.min(step, 0) : at + step) % this.#controls.length)!.control
          .focus();
        event.preventDefault();
      } else if (target === form || target.type !== "text" && /^[^ ]$/.test(key)) return;
      event.stopPropagation();
    });
  }

  /** Null closes it. */
  show(rows: readonly Setting[] | null): void {
    const form = this.#form, opening = form.hidden;
    form.hidden = rows === null;
    if (rows === null) return;
    const layout = JSON.stringify(rows.map(({ name, choices }) => [name, choices]));
    if (layout !== this.#layout) this.#build(rows);
    this.#layout = layout;
    if (opening) form.focus();
    // What is being typed stays, unless the value changes under it.
    rows.forEach(({ value }: Setting, at: number): void => {
      const kept = this.#controls[at];
      if (kept.value !== value) Object.assign(kept.control, { value, checked: value === "on" });
      kept.value = value;
    });
  }

  #build(rows: readonly Setting[]): void {
    const form = this.#form,
      focused = this.#controls.find(({ control }) => control.matches(":focus"));
    form.textContent = "";
    const title = append(form, "div");
    append(title, "b", { textContent: "Settings" });
    this.#button(title, "×", "Close", "settings");
    this.#controls = rows.map((row: Setting, at: number) => {
      if (row.group !== rows[at - 1]?.group) append(form, "h2", { textContent: row.group });
      const control = this.#addRow(row, at);
      if (control.id === focused?.control.id) control.focus();
      return { control, value: null };
    });
  }

  #addRow(row: Setting, at: number): Control {
    const { name, label, help, keys, choices, steps } = row, id = `setting-${name}`;
    const line = append(this.#form, "div", { title: help }), stepping = steps && !choices;
    append(line, "label", { textContent: label, htmlFor: id });
    if (stepping) this.#button(line, "−", `Less: ${label}`, `${name}Down` as Command);
    const control = choices && !isSwitch(row)
      ? append(line, "select", { id })
      : append(line, "input", { id, type: choices ? "checkbox" : "text", spellcheck: false });
    for (const choice of isSwitch(row) ? [] : choices ?? []) {
      append(control, "option", { textContent: choice, value: choice });
    }
    if (stepping) this.#button(line, "+", `More: ${label}`, `${name}Up` as Command);
    append(line, "kbd", { textContent: keys });
    this.#stage.listen(control, "change", () => {
      // A value that is refused gives way to the one that holds.
      this.#controls[at].value = null;
      this.#act({
        kind: "set",
        name,
        text: isSwitch(row) ? control.checked ? "on" : "off" : control.value,
      });
    });
    return control;
  }

  #button(parent: Control, textContent: string, ariaLabel: string, command: Command): void {
    const button = append(parent, "button", { textContent, ariaLabel });
    this.#stage.listen(button, "click", () => this.#act({ kind: "command", command }));
  }
}
