// An output's name, which may have a place for the frame's number.

import { basename, dirname } from "node:path";

/**
 * `%%`, or a place for the number. `%04d` is always one. `%d` and `%4d` are unless a letter or digit
 * follows, as in `100%done` and `%d0%b0`. From `%20d` up it is a URL's escape and then a "d".
 */
const MARK = /%%|%(0\d?)d|%(1?\d|)d(?![\p{L}\d])/gu;

function entriesOf(folder: string): string[] {
  try {
    return Array.from(Deno.readDirSync(folder), ({ name }: Deno.DirEntry): string => name);
  } catch {
    return []; // It is yet to be made.
  }
}

export class NamePattern {
  readonly #text: string;
  /** Where the first place for the number is in the text; undefined if there is none. */
  readonly #numberAt: number | undefined;

  constructor(text: string) {
    this.#text = text;
    this.#numberAt = text.matchAll(MARK).find(([mark]) => mark !== "%%")?.index;
  }

  get numbered(): boolean {
    return this.#numberAt !== undefined;
  }

  nameOf(frame: number): string {
    return this.#text.replace(
      MARK,
      (mark: string, padded?: string, plain?: string): string =>
        mark === "%%" ? "%" : String(frame).padStart(Number(padded ?? plain), "0"),
    );
  }

  /**
   * The names of those frames in a range that may be on disk already. They are found by listing a
   * folder, since a range can hold millions.
   */
  namesAtRisk([first, last]: readonly [number, number]): string[] {
    const frames = new Set([first]);
    if (this.numbered) {
      const stem = this.#text.slice(0, this.#numberAt).replaceAll("%%", "%") + "0";
      for (const entry of entriesOf(dirname(stem))) {
        const digits = /^\d*/.exec(entry.slice(basename(stem).length - 1))![0];
        // More digits may follow the number's own, as in `%02d1.png`.
        for (let end = 1; end <= digits.length; end++) frames.add(Number(digits.slice(0, end)));
      }
    }
    return [...frames].filter((frame) => frame >= first && frame <= last)
      .sort((a, b) => a - b).map((frame) => this.nameOf(frame));
  }
}
