// The page's end of the socket to the program.

import type { Whereabouts } from "../../geo/place.ts";
import type { View } from "../../scene/view.ts";
import type { FromPage, ToPage } from "../protocol.ts";
import { browser } from "../ui/dom.ts";

export class ProgramLink {
  readonly #socket: WebSocket;
  readonly #pictures: { resolve(text: string): void; reject(error: Error): void }[] = [];
  #located: { resolve(cell: readonly [number, number]): void; reject(error: Error): void } | null =
    null;
  #place: Whereabouts | null = null;
  #placeAsked: string = "";
  /** One question at a time. A map with no coordinates never answers the first. */
  #awaitingPlace: boolean = false;

  constructor(onMessage: (message: ToPage) => void, onClose: () => void) {
    const url = new URL("socket", browser.location.href);
    url.protocol = "ws:";
    this.#socket = new WebSocket(url);
    this.#socket.onmessage = ({ data }: MessageEvent): void => {
      const message: ToPage = JSON.parse(data);
      if (message.kind === "place") {
        [this.#place, this.#awaitingPlace] = [message.whereabouts, false];
      }
      if (message.kind === "located") {
        if (typeof message.answer === "string") this.#located?.reject(new Error(message.answer));
        else this.#located?.resolve(message.answer);
      }
      if (message.kind === "picture") {
        const picture = this.#pictures.shift();
        if (message.saved) picture?.resolve(message.text);
        else picture?.reject(new Error(message.text));
      }
      onMessage(message);
    };
    this.#socket.onclose = (): void => {
      for (const picture of this.#pictures.splice(0)) {
        picture.reject(new Error("it has ended"));
      }
      onClose();
    };
  }

  send(message: FromPage): void {
    if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify(message));
    }
  }

  savePicture(view: View): Promise<string> {
    this.send({ kind: "picture", view });
    return new Promise((resolve, reject) => this.#pictures.push({ resolve, reject }));
  }

  locate(text: string): Promise<readonly [number, number]> {
    this.send({ kind: "locate", text });
    return new Promise((resolve, reject) => this.#located = { resolve, reject });
  }

  /** The latest answer, which may be for a moment ago. */
  describePlace(col: number, row: number): Whereabouts | null {
    if (!this.#awaitingPlace && this.#placeAsked !== `${col},${row}`) {
      [this.#placeAsked, this.#awaitingPlace] = [`${col},${row}`, true];
      this.send({ kind: "place", col, row });
    }
    return this.#place;
  }
}
