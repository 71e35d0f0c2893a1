// The tune, through Web Audio.

import { SAMPLE_RATE, synthesise } from "../../audio/synth.ts";
import { type AudioContext, browser } from "../ui/dom.ts";
import type { Stage } from "../ui/stage.ts";

function startLoop(): AudioContext {
  const context = new browser.AudioContext();
  const samples = synthesise();
  const buffer = context.createBuffer(1, samples.length, SAMPLE_RATE);
  buffer.copyToChannel(samples, 0);
  const source = context.createBufferSource();
  source.buffer = buffer;
  source.loop = true;
  source.connect(context.destination);
  source.start();
  return context;
}

export class WebMusic {
  #context: AudioContext | null = null;
  #on: boolean = false;

  constructor(stage: Stage) {
    // A browser stays silent until the user has pressed something.
    stage.listen(browser, "keydown", () => this.set(this.#on));
    stage.listen(browser, "mousedown", () => this.set(this.#on));
  }

  set(on: boolean): void {
    this.#on = on;
    if (on && browser.navigator.userActivation?.hasBeenActive !== false) {
      this.#context ??= startLoop();
    }
    // Where there is no sound device these fail, and silence is all that can be had.
    (on ? this.#context?.resume() : this.#context?.suspend())?.catch(() => {});
  }
}
