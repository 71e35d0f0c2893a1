// The little of a browser that the page uses. TypeScript's own DOM library would be global, and
// would let the rest of the program name things that Deno lacks.

import type { KeyEvent } from "../../input/dom.ts";

interface Cancellable {
  preventDefault(): void;
}

interface MouseEvent extends Cancellable {
  readonly offsetX: number;
  readonly offsetY: number;
  readonly buttons: number;
  /** How many clicks in a row it is part of. */
  readonly detail: number;
  readonly shiftKey: boolean;
  readonly ctrlKey: boolean;
  readonly altKey: boolean;
}

export interface PointerEvent extends MouseEvent {
  readonly pointerId: number;
  readonly pointerType: string;
  readonly timeStamp: number;
}

export interface DragEvent extends Cancellable {
  readonly clientX: number;
  readonly clientY: number;
  readonly dataTransfer: { readonly types: readonly string[]; readonly files: readonly File[] };
}

export interface Events {
  keydown: KeyEvent & Cancellable & {
    target: Control;
    isComposing: boolean;
    stopPropagation(): void;
  };
  keyup: KeyEvent;
  mousedown: MouseEvent;
  mousemove: MouseEvent & { movementX: number; movementY: number };
  mouseleave: unknown;
  click: MouseEvent;
  dblclick: MouseEvent;
  contextmenu: MouseEvent;
  wheel: MouseEvent & { deltaY: number; deltaMode: number };
  input: unknown;
  change: unknown;
  pointerdown: PointerEvent;
  pointermove: PointerEvent;
  pointerup: PointerEvent;
  pointercancel: PointerEvent;
  touchstart: Cancellable;
  dragover: DragEvent;
  dragleave: unknown;
  drop: DragEvent;
  hashchange: unknown;
  pointerlockchange: unknown;
  blur: unknown;
  beforeunload: unknown;
  pagehide: unknown;
}

export interface Listenable {
  addEventListener<Type extends keyof Events>(
    type: Type,
    listener: (event: Events[Type]) => void,
    options?: { passive?: boolean; signal?: AbortSignal },
  ): void;
}

export interface Element extends Listenable {
  hidden: boolean;
  textContent: string;
  className: string;
  readonly style: Record<string, string>;
  setAttribute(name: string, value: string): void;
  appendChild(child: Element): Element;
  after(sibling: Element): void;
  attachShadow(options: { mode: "open" }): Pick<Element, "appendChild"> & {
    getElementById(id: string): Element;
  };
  remove(): void;
  focus(): void;
  blur(): void;
  click(): void;
  matches(selector: string): boolean;
  getRootNode(): { readonly activeElement: Control | null };
}

/** Any part of a form. */
export interface Control extends Element {
  readonly id: string;
  readonly type?: string;
  value: string;
  checked: boolean;
}

export interface FileInput extends Control {
  readonly files: readonly File[];
}

export interface Context2d {
  font: string;
  measureText(text: string): { readonly width: number };
  createImageData(width: number, height: number): ImageData;
  putImageData(image: ImageData, x: number, y: number): void;
}

export interface Canvas extends Element {
  width: number;
  height: number;
  tabIndex: number;
  readonly isConnected: boolean;
  readonly offsetLeft: number;
  readonly offsetTop: number;
  readonly clientLeft: number;
  readonly clientTop: number;
  readonly clientWidth: number;
  readonly clientHeight: number;
  getBoundingClientRect(): { readonly top: number; readonly bottom: number };
  toBlob(use: (blob: Blob | null) => void): void;
  getContext(kind: "2d"): Context2d;
  requestPointerLock(options?: { unadjustedMovement: boolean }): Promise<void> | undefined;
}

export interface AudioContext {
  readonly destination: unknown;
  createBuffer(channels: number, length: number, rate: number): {
    copyToChannel(samples: Float32Array, channel: number): void;
  };
  createBufferSource(): {
    buffer: unknown;
    loop: boolean;
    connect(to: unknown): void;
    start(): void;
  };
  suspend(): Promise<void>;
  resume(): Promise<void>;
}

interface Window extends Listenable {
  readonly devicePixelRatio: number;
  readonly innerHeight: number;
  readonly location: { readonly href: string; readonly hash: string };
  readonly history: { replaceState(state: null, title: string, url: string): void };
  readonly navigator: {
    readonly userActivation?: { readonly hasBeenActive: boolean };
  };
  readonly AudioContext: new () => AudioContext;
  readonly document: Listenable & {
    title: string;
    readonly hidden: boolean;
    readonly pointerLockElement: Element | null;
    exitPointerLock(): void;
    createElement(tag: "canvas"): Canvas;
    createElement(tag: "template"): { innerHTML: string; readonly content: Element };
    createElement(tag: string): Control;
    getElementById(id: "picture"): Canvas;
  };
  matchMedia(query: string): { readonly matches: boolean };
  getComputedStyle(element: Element): Readonly<Record<string, string>>;
  close(): void;
}

export const browser = globalThis as unknown as Window;

/** Makes an element with these properties, as the last child of `parent`. */
export function append(parent: Element, tag: string, properties: object = {}): Control {
  const child = Object.assign(browser.document.createElement(tag), properties);
  parent.appendChild(child);
  return child;
}
