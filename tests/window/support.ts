// Runs `ridgewalk --window` as a user does, and opens it in a real Chromium.
import assert from "node:assert/strict";
import { RIDGEWALK, start } from "../cli/support.ts";
import { launchChromium } from "../support/playwright.ts";
import { until } from "../terminal/until.ts";

/** Starts the program and waits for its address. `ended` gives its status and stderr. */
export async function withProgram(args, folder, body, env, command = RIDGEWALK) {
  const child = start([...command, ...args, "--window"], folder, env);
  const program = { child, stdout: "", stderr: "", running: true };
  const collect = async (name) => {
    for await (const text of child[name].pipeThrough(new TextDecoderStream())) {
      program[name] += text;
    }
  };
  const ended = Promise.all([child.status, collect("stdout"), collect("stderr")])
    .then(([{ code }]) => Object.assign(program, { code, running: false }));
  program.end = () => until(() => !program.running && program, () => "the program to end");
  try {
    await until(() => program.stdout.includes("\n") || !program.running);
    program.url = program.stdout.trim();
    await body(program);
  } finally {
    if (program.running) child.kill("SIGKILL");
    await ended;
  }
}

/** Gives `body` a page. Anything that the page logs, or fetches from elsewhere, fails the test. */
export async function withPage(body, viewport = { width: 320, height: 200 }, options = {}) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport, ...options });
    page.setDefaultTimeout(90_000);
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => {
      faults.push(error.message);
      // Closing it ends whatever the test is waiting for.
      void page.close();
    });
    page.on("request", (request) => {
      if (!/^(http:\/\/(127\.0\.0\.1|localhost):|blob:|file:.*\.html$)/.test(request.url())) {
        faults.push(request.url());
      }
    });
    await body(page).catch((error) => {
      throw new Error([error.message, ...faults].join("\n"), { cause: error });
    });
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

export const shown = (page) => page.waitForSelector("#cover[hidden]", { state: "attached" });

export function statusMatching(page, pattern) {
  const status = () => page.textContent("#status");
  return until(
    async () => pattern.exec(await status()),
    async () => `${pattern} in ${await status()}`,
  );
}

/** The canvas's bytes, in base64. They are read from a copy, which leaves the canvas as it was. */
export function canvasBytes(page) {
  return page.evaluate(() => {
    const canvas = document.querySelector("canvas"), { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const bytes = copy.getImageData(0, 0, width, height).data;
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  });
}
