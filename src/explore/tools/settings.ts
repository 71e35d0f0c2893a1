// The settings panel. Its rows follow from the option table, so a new live option needs nothing here.

import { excerpt } from "../../core/text.ts";
import type { Command, EditKey } from "../../input/events.ts";
import { keysOf } from "../../input/keymap.ts";
import { wrap } from "../../math/scalar.ts";
import { NOON } from "../../options/layers.ts";
import { LOOK, type Look, LOOK_KEYS, type LookKey } from "../../options/look.ts";
import { GROUPS, kindOf, type Option } from "../../options/option.ts";
import type { KeyScheme } from "../../options/session.ts";
import { read } from "../../options/values.ts";
import type { World } from "../../scene/world.ts";
import { choicesOf, type Direction, hasSteps, labelOf, refusalOf, wordFor } from "../adjust.ts";
import type { Setting, SettingsDialog } from "../display.ts";
import type { Explorer } from "../explorer.ts";

/** Something outside the look that a command takes to its next choice. */
export interface Toggle {
  readonly command: Command;
  readonly help: string;
  readonly choices: readonly string[];
  value(): string;
}

/** What the panel works on. */
export interface Adjustable {
  readonly explorer: Explorer;
  readonly keys: KeyScheme;
  readonly toggles: readonly Toggle[];
  world(): World;
  /** Does what a key does. */
  press(command: Command): void;
}

/** Options that would change nothing are left out. */
const APPLIES: { readonly [Key in LookKey]?: (world: World, look: Look) => boolean } = {
  opacity: ({ drape }) => Boolean(drape),
  maxSlope: (_, { palette }) => palette === "slope",
  overlays: ({ overlays }) => overlays.length > 0,
  labels: ({ overlays }) => overlays.length > 0,
};

const HEADINGS: readonly string[] = Object.keys(GROUPS);

export class SettingsPanel {
  readonly #subject: Adjustable;
  #selected: string = "";
  /** What has been typed for the selected row, while a value is being typed. */
  #draft: string | null = null;

  constructor(subject: Adjustable) {
    this.#subject = subject;
  }

  get typing(): boolean {
    return this.#draft !== null;
  }

  get dialog(): SettingsDialog {
    const rows = this.#rows();
    const selected = Math.max(rows.findIndex(({ name }) => name === this.#selected), 0);
    return { kind: "settings", rows, selected, draft: this.#draft };
  }

  #rows(): Setting[] {
    const { explorer, keys, toggles } = this.#subject, world = this.#subject.world();
    const { look, options } = explorer;
    const ofLook = LOOK_KEYS
      .filter((key) => !refusalOf(world, key) && (APPLIES[key]?.(world, look) ?? true))
      .map((key: LookKey): Setting => ({
        name: key,
        label: labelOf(key),
        group: LOOK[key].group,
        help: LOOK[key].help,
        keys: keysOf(keys, key),
        value: wordFor(key, look[key]),
        choices: choicesOf(key, look, options)?.map((value) => wordFor(key, value)) ?? null,
        steps: hasSteps(key),
      }))
      .sort((a, b) => HEADINGS.indexOf(a.group) - HEADINGS.indexOf(b.group));
    const others = toggles.map(({ command, help, choices, value }: Toggle): Setting => ({
      ...{ name: command, label: command, group: "Exploring", help, choices, steps: true },
      keys: keysOf(keys, command),
      value: value(),
    }));
    return [...ofLook, ...others];
  }

  /** Gives a row the value that `text` names. Returns what to say of it. */
  set(name: string, text: string): string | null {
    const { explorer, toggles, press } = this.#subject, word = text.trim().toLowerCase();
    const toggle = toggles.find(({ command }) => command === name);
    for (const _ of toggle?.choices ?? []) {
      if (toggle!.value() !== word) press(toggle!.command);
    }
    const key = LOOK_KEYS.find((key) => key === name);
    if (key === undefined) return null;
    const option: Option = LOOK[key], choices = choicesOf(key, explorer.look, explorer.options);
    const cleared = ["", "auto", wordFor(key, null)].includes(word);
    const value = choices
      ? choices.find((choice) => wordFor(key, choice) === text)
      : cleared
      ? this.#unset(key, word)
      : read(kindOf(option), text.trim());
    return value === undefined
      ? `${labelOf(key)}: expected ${kindOf(option).expected}, not ${excerpt(text)}`
      : explorer.set(key, value);
  }

  /** What an option is when no flag gives it, unless `word` turns it off. */
  #unset(key: LookKey, word: string): unknown {
    if (key === "water" && word !== "off") return this.#subject.world().defaults.water;
    if (key === "time" && this.#subject.explorer.options.realSun) return NOON;
    return (LOOK[key] as Option).default ?? null;
  }

  #step({ name, choices, value, steps }: Setting, direction: Direction): string | null {
    if (choices) {
      return this.set(name, choices.at((choices.indexOf(value) + direction) % choices.length)!);
    }
    if (steps) this.#subject.press(`${name as LookKey}${direction > 0 ? "Up" : "Down"}`);
    else this.#draft = "";
    return null;
  }

  edit(key: EditKey): string | null {
    const { rows, selected, draft } = this.dialog, row = rows[selected];
    if (key === "up" || key === "down") {
      this.#draft = null;
      this.#selected = rows[wrap(selected + (key === "up" ? -1 : 1), rows.length)].name;
    } else if (draft !== null) {
      this.#draft = key === "enter" ? null : edited(draft, key);
      if (key === "enter" && draft !== "") return this.set(row.name, draft);
    } else if (key === "enter" && !row.choices) this.#draft = "";
    else if (key !== "backspace" && key !== "clear") {
      return this.#step(row, key === "left" ? -1 : 1);
    }
    return null;
  }

  type(text: string): void {
    if (this.#draft !== null) this.#draft += text;
  }

  /** Gives up a value that is being typed. Returns whether there was one. */
  cancel(): boolean {
    const { typing } = this;
    this.#draft = null;
    return typing;
  }
}

/** A line of text after a key that may delete some of it. */
export function edited(text: string, key: EditKey): string {
  return key === "clear" ? "" : key === "backspace" ? [...text].slice(0, -1).join("") : text;
}
