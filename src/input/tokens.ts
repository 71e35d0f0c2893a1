/** A piece of what a terminal sends. */
export type Token =
  /** A character, a control character or a lone Esc. */
  | { readonly kind: "text"; readonly text: string }
  /** `ESC [ body final`. The older forms of arrows and mouse reports are given in this one. */
  | { readonly kind: "csi"; readonly body: string; readonly final: string }
  /** `ESC opener body ESC \`, as in replies to queries. */
  | { readonly kind: "string"; readonly opener: string; readonly body: string };

const ESC = 0x1b, BELL = 0x07, CONTROL_C = 0x03;
/** Only the silence after it tells the Esc key from the start of a sequence. */
const ESCAPE_WAIT_MS = 50;
/** A sequence that stays unfinished this long was Alt with a key, or was cut. */
const SEQUENCE_WAIT_MS = 1000;
const LONGEST_BODY = 256;

type State = "ground" | "escape" | "csi" | "ss3" | "string" | "stringEscape" | "oldMouse";

/** Splits a terminal's bytes into tokens, wherever the reads happen to end. */
export class Tokenizer {
  /** When `expire` must be called if no more bytes come. */
  deadline: number = Infinity;
  readonly #emit: (token: Token) => void;
  readonly #utf8: TextDecoder = new TextDecoder();
  #state: State = "ground";
  #opener: string = "";
  #body: string = "";

  constructor(emit: (token: Token) => void) {
    this.#emit = emit;
  }

  feed(bytes: Uint8Array, now: number): void {
    for (const byte of bytes) this.#state = this.#step(byte);
    const wait = this.#state === "escape" ? ESCAPE_WAIT_MS : SEQUENCE_WAIT_MS;
    this.deadline = this.#state === "ground" ? Infinity : now + wait;
  }

  expire(now: number): void {
    if (now < this.deadline) return;
    if (this.#state === "escape") this.#emit({ kind: "text", text: "\x1b" });
    this.#state = "ground";
    this.deadline = Infinity;
  }

  #step(byte: number): State {
    const character = String.fromCharCode(byte);
    if (byte === CONTROL_C) return this.#ground(byte);
    switch (this.#state) {
      case "ground":
        return this.#ground(byte);
      case "escape":
        return this.#afterEscape(character);
      case "csi":
      case "ss3":
        if (byte < 0x20) return this.#ground(byte);
        if (byte < 0x40) return this.#collect(character);
        if (this.#state === "csi" && this.#body === "") {
          if (character === "M") return "oldMouse";
          // The Linux console sends its function keys as ESC [ [ A.
          if (character === "[") return this.#collect(character);
        }
        this.#emit({ kind: "csi", body: this.#body, final: character });
        return "ground";
      case "string":
        if (byte === ESC) return "stringEscape";
        return byte === BELL ? this.#endString() : this.#collect(character);
      case "stringEscape":
        return character === "\\" ? this.#endString() : this.#afterEscape(character);
      case "oldMouse":
        this.#collect(character);
        return this.#body.length < 3 ? "oldMouse" : this.#endOldMouse();
    }
  }

  #ground(byte: number): State {
    if (byte === ESC) return "escape";
    for (const text of this.#utf8.decode(Uint8Array.of(byte), { stream: true })) {
      this.#emit({ kind: "text", text });
    }
    return "ground";
  }

  #afterEscape(character: string): State {
    this.#body = "";
    this.#opener = character;
    if (character === "[") return "csi";
    if (character === "O") return "ss3";
    if ("P_]".includes(character)) return "string";
    // Anything else is Alt with a key, which does nothing here.
    if (character !== "\x1b") return "ground";
    this.#emit({ kind: "text", text: "\x1b" });
    return "escape";
  }

  #collect(character: string): State {
    if (this.#body.length < LONGEST_BODY) this.#body += character;
    return this.#state;
  }

  #endString(): State {
    this.#emit({ kind: "string", opener: this.#opener, body: this.#body });
    return "ground";
  }

  #endOldMouse(): State {
    const numbers = Array.from(this.#body, (character) => character.charCodeAt(0) - 32);
    this.#emit({ kind: "csi", body: `<${numbers.join(";")}`, final: "M" });
    return "ground";
  }
}
