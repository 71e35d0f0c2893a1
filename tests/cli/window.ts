import assert from "node:assert/strict";
import { launchChromium } from "../support/playwright.ts";
import { finish, until } from "./support.ts";

const HAS_PICTURE = `{
  const canvas = document.querySelector("canvas"), { width, height } = canvas;
  new Set(canvas.getContext("2d").getImageData(0, 0, width, height).data).size > 50;
}`;

/** Opens the URL that `child` prints, waits for a picture, and lets `body` end the program. */
export async function inWindow(child, body) {
  const browser = await launchChromium();
  let ended = false;
  child.status.then(() => ended = true);
  try {
    const reader = child.stdout.getReader();
    const url = new TextDecoder().decode((await reader.read()).value).trim();
    reader.releaseLock();
    const page = await browser.newPage({ viewport: { width: 240, height: 135 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("response", (response) => response.ok() || errors.push(response.url()));
    await page.goto(url, { timeout: 120_000 });
    await until(() => `a picture; ${errors}`, () => page.evaluate(HAS_PICTURE));
    await body(page);
    await until("the program to end", () => ended);
    assert.deepEqual(errors, []);
    return await finish(child);
  } finally {
    if (!ended) child.kill("SIGKILL");
    await browser.close();
  }
}
