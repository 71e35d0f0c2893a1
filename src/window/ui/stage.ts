// A canvas, and the HTML that lies over it. That is in a shadow root, so that a page which embeds a
// landscape shares no style and no id with it.

import { browser, type Canvas, type Element, type Events, type Listenable } from "./dom.ts";

const MARKUP = `<div id="labels"></div><div id="status"></div><pre id="help" hidden></pre>
<div id="cover"><div id="message" role="status">Loading…</div><progress id="progress"></progress></div>`;

/** The host contains its layout, so what is `fixed` is fixed to the picture; `cqw` is 1% of that. */
const STYLE = `
  :host {
    all: initial; position: absolute; contain: strict; container-type: size; pointer-events: none;
    font: 14px/1.5 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; color: #f2f5f8;
  }
  button, input, select, label { pointer-events: auto; }
  [hidden], #status:empty { display: none !important; }
  #status, #help { position: fixed; margin: 0; white-space: pre; }
  #status { left: 0; bottom: 0; padding: 3px 10px; background: #10151cb8; contain: content; }
  #labels div {
    position: fixed; left: 0; top: 0; box-sizing: border-box; padding: 0 4px;
    font: 600 14px/17px system-ui, sans-serif; white-space: pre; border-left: 1px solid;
    text-shadow: 1px 1px 1px #0e131a, -1px 1px 1px #0e131a, 1px -1px 1px #0e131a, -1px -1px 1px #0e131a;
    will-change: transform;
  }
  #labels .flipped { padding-left: 0; border-left: 0; border-right: 1px solid; }
  #help {
    top: 50%; left: 50%; transform: translate(-50%, -50%); padding: 1.2em 1.8em; z-index: 1;
    box-sizing: border-box; width: max-content; max-width: 100%; max-height: 100%; overflow: auto;
    font: inherit; font-size: clamp(12px, min(2cqw, 2.5cqh), 16px); pointer-events: auto;
    background: #10151cec; border-radius: 8px;
  }
  @container (max-height: 440px) { #help { line-height: 1.2; padding: 0.5em 1em; } }
  #help::first-line { font-weight: bold; color: #ffd98a; }
  #cover {
    position: fixed; inset: 0; display: grid; place-content: center; justify-items: center;
    gap: 12px; padding: 2em; font-size: 16px; background: #10151ce0; z-index: 9;
  }
  progress { width: 18em; accent-color: #ffd98a; }
`;

export class Stage {
  readonly canvas: Canvas;
  /** Where keys are heard: the whole window, or an embedded canvas while it has the focus. */
  readonly keyboard: Listenable;
  /** The canvas's size in CSS pixels, as of the last `follow`. */
  width: number = 0;
  height: number = 0;
  readonly #host: Element = browser.document.createElement("div");
  readonly #root: ReturnType<Element["attachShadow"]> = this.#host.attachShadow({ mode: "open" });
  readonly #closing: AbortController = new AbortController();

  constructor(canvas: Canvas, embedded: boolean) {
    this.canvas = canvas;
    this.keyboard = embedded ? canvas : browser;
    if (embedded) this.#embed();
    this.add(MARKUP, STYLE);
    canvas.after(this.#host);
    this.follow();
  }

  /** Lets the canvas take the focus, and keeps its size on the page as its resolution changes. */
  #embed(): void {
    const { canvas } = this, { width, height } = canvas;
    const { aspectRatio, containIntrinsicSize } = browser.getComputedStyle(canvas);
    if (canvas.tabIndex < 0) canvas.tabIndex = 0;
    // A canvas that was mounted before has these already, and another resolution.
    if (containIntrinsicSize !== "none") return;
    Object.assign(canvas.style, {
      contain: "size",
      containIntrinsicSize: `${width}px ${height}px`,
      aspectRatio: aspectRatio.startsWith("auto") ? `${width} / ${height}` : aspectRatio,
    });
  }

  /** Whether any of the picture can be seen. */
  get inSight(): boolean {
    const { top, bottom } = this.canvas.getBoundingClientRect();
    return !browser.document.hidden && bottom > Math.max(top, 0) && top < browser.innerHeight;
  }

  /** `markup` is the program's own. What comes from a file goes into `textContent`. */
  add(markup: string, style: string = ""): void {
    const template = browser.document.createElement("template");
    template.innerHTML = `<style>${style}</style>${markup}`;
    this.#root.appendChild(template.content);
  }

  element(id: string): Element {
    return this.#root.getElementById(id);
  }

  /** Listens until the stage is closed. */
  listen<Type extends keyof Events>(
    target: Listenable,
    type: Type,
    listener: (event: Events[Type]) => void,
  ): void {
    target.addEventListener(type, listener, { passive: false, signal: this.#closing.signal });
  }

  /** Keeps over the canvas, wherever the page has put it. */
  follow(): void {
    const { offsetLeft, offsetTop, clientLeft, clientTop, clientWidth, clientHeight } = this.canvas;
    [this.width, this.height] = [clientWidth, clientHeight];
    Object.assign(this.#host.style, {
      left: `${offsetLeft + clientLeft}px`,
      top: `${offsetTop + clientTop}px`,
      width: `${clientWidth}px`,
      height: `${clientHeight}px`,
    });
  }

  /** Covers the picture with a message, and with a progress bar if there is a share to show. */
  cover(text: string, share?: number): void {
    this.element("cover").hidden = false;
    this.element("message").textContent = text;
    this.element("progress").hidden = share === undefined;
    this.element("progress").setAttribute("value", String(share ?? 0));
  }

  uncover(): void {
    this.element("cover").hidden = true;
  }

  close(): void {
    this.#closing.abort();
    this.#host.remove();
  }
}
