// The program's end of the socket: it serves the page that is open, and knows when none is left.

import { InputError } from "../../core/errors.ts";
import type { CameraPath, PathKey } from "../../explore/paths/path.ts";
import { PictureQueue } from "../../explore/picture_queue.ts";
import type { Host, Snapshot } from "../../explore/session.ts";
import type { View } from "../../scene/view.ts";
import type { FromPage, Report, Shown, ToPage, Welcome } from "../protocol.ts";

export type WindowHost = Pick<Host, "savePicture" | "describePlace" | "locate">;

/** How long after a page has gone another may be asked for, as in a reload. */
const CLOSE_GRACE_MS = 1500;
/** How long a page that was asked for may take to connect. */
const LOAD_GRACE_MS = 20_000;
/** How long a page has to send its last report. */
const FAREWELL_MS = 500;

export class PageLink {
  /** Settles when the run is over, and any picture being saved is complete or abandoned. */
  readonly ended: Promise<void>;
  /** Whether any page has been asked for. */
  visited: boolean = false;
  #welcome: Welcome;
  readonly #host: WindowHost;
  readonly #outcome: PromiseWithResolvers<void> = Promise.withResolvers();
  readonly #keys: PathKey[] = [];
  #socket: WebSocket | null = null;
  #report: Report | null = null;
  /** Notices that came while there was no page. */
  #unsent: string[] = [];
  /** Notices to repeat at exit, whether or not a page lived to show them. */
  readonly #notices: Set<string> = new Set();
  /** Notices that a page's last report may still hold. */
  readonly #withdrawn: Set<string> = new Set();
  readonly #pictures: PictureQueue;
  #picturesClosed: Promise<void> | undefined;
  #placeAsked: { col: number; row: number } | null = null;
  /** Until when a page that is loading is waited for. */
  #loadingUntil: number = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #stopping: boolean = false;

  constructor(welcome: Welcome, host: WindowHost) {
    this.#welcome = welcome;
    this.#host = host;
    this.#pictures = new PictureQueue(
      this.#savePicture.bind(this),
      (text) => this.#notices.add(text),
    );
    this.ended = this.#outcome.promise.finally(() => this.#closePictures());
  }

  get snapshot(): Snapshot | null {
    if (this.#report === null) return null;
    const { snapshot } = this.#report;
    const notices = new Set([...snapshot.notices, ...this.#notices]).difference(this.#withdrawn);
    return { ...snapshot, notices: [...notices] };
  }

  get shown(): Shown | null {
    return this.#report?.shown ?? null;
  }

  get recording(): CameraPath | null {
    return this.#keys.length > 0 ? { keys: this.#keys } : null;
  }

  /** Returns whether there was a page to send to. */
  send(message: ToPage): boolean {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  notice(text: string): void {
    this.#notices.add(text);
    this.#withdrawn.delete(text);
    if (!this.send({ kind: "notice", text })) this.#unsent.push(text);
  }

  withdraw(text: string): void {
    this.#withdrawn.add(text);
    this.#unsent = this.#unsent.filter((other) => other !== text);
    this.send({ kind: "withdraw", text });
  }

  answerPlace(): void {
    const asked = this.#placeAsked;
    const whereabouts = asked ? this.#host.describePlace?.(asked.col, asked.row) : undefined;
    if (whereabouts !== undefined) this.send({ kind: "place", whereabouts });
  }

  /** Another map is shown, so nothing that was said of the last one holds. */
  startAfresh(explore: Welcome["explore"]): void {
    this.#welcome = { ...this.#welcome, explore };
    this.#report = null;
    this.#notices.clear();
    this.#withdrawn.clear();
  }

  /** A browser has asked for the page, so the one that is open may be about to go. */
  expectPage(): void {
    this.visited = true;
    this.#loadingUntil = performance.now() + LOAD_GRACE_MS;
  }

  /** A new page takes over from any that is open. */
  accept(socket: WebSocket): void {
    socket.onopen = (): void => {
      if (this.#stopping) return socket.close();
      this.send({ kind: "end", text: "Ridgewalk has moved to another window." });
      this.#socket?.close();
      this.#socket = socket;
      this.#loadingUntil = 0;
      clearTimeout(this.#timer);
      this.send({ ...this.#welcome, resume: this.snapshot ?? undefined });
      for (const text of this.#unsent.splice(0)) this.notice(text);
    };
    socket.onmessage = ({ data }: MessageEvent): void => {
      try {
        if (socket === this.#socket) this.#receive(JSON.parse(data));
      } catch {
        // Not from our page, which sends nothing malformed.
      }
    };
    socket.onclose = (): void => {
      if (socket !== this.#socket) return;
      this.#socket = null;
      this.#endAfter(this.#stopping ? 0 : CLOSE_GRACE_MS);
    };
  }

  stop(): void {
    if (this.#stopping) return;
    this.#stopping = true;
    this.#closePictures();
    const told = this.send({ kind: "end", text: "Ridgewalk has ended." });
    this.#endAfter(told ? FAREWELL_MS : 0);
  }

  #endAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const loading = this.#loadingUntil - performance.now();
      if (loading > 0 && !this.#stopping) this.#endAfter(loading);
      else this.#end();
    }, ms);
  }

  #end(failure?: Error): void {
    this.#stopping = true;
    clearTimeout(this.#timer);
    this.#socket?.close();
    this.#socket = null;
    if (failure) this.#outcome.reject(failure);
    else this.#outcome.resolve();
  }

  #receive(message: FromPage): void {
    switch (message.kind) {
      case "report": {
        const from = message.keys[0]?.frame ?? Infinity;
        while ((this.#keys.at(-1)?.frame ?? -1) >= from) this.#keys.pop();
        for (const key of message.keys) this.#keys.push(key);
        this.#report = message;
        break;
      }
      case "picture":
        return this.#pictures.add(message.view);
      case "place":
        this.#placeAsked = message;
        return this.answerPlace();
      case "locate":
        return void this.#host.locate?.(message.text).catch((error: Error) => error.message)
          .then((answer) => this.send({ kind: "located", answer }));
      case "quit":
        return this.#end();
      case "failed":
        return this.#end(new InputError(message.text));
    }
  }

  #closePictures(): Promise<void> {
    return this.#picturesClosed ??= this.#pictures.close();
  }

  async #savePicture(view: View, signal: AbortSignal): Promise<string> {
    try {
      const text = await this.#host.savePicture(view, signal);
      this.send({ kind: "picture", saved: true, text });
      return text;
    } catch (error) {
      this.send({ kind: "picture", saved: false, text: (error as Error).message });
      throw error;
    }
  }
}
