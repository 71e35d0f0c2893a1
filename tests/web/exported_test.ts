import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { assertRefused, ridgewalk, succeeded, testInFolder } from "../cli/support.ts";
import { cells, placed, tiff } from "../formats/files.ts";
import { withFirefox, withStaticHost } from "../support/browsers.ts";
import { hills } from "../support/landscape.ts";
import { lacksProgram, slow } from "../support/needs.ts";
import { sleep, until } from "../terminal/until.ts";
import { canvasBytes, shown, statusMatching, withPage } from "../window/support.ts";

const MARKUP = `</script></title><img src=x onerror="alert(1)">`;
const AFAR = ["--camera", "cell:32,80,2500,0,-35"];
const PLACE = placed(32631, 376000, 4712000, 40);

/** A map with a named point, whose palette has no grain from afar, so that its pixels are `render`'s. */
async function exportPage(folder, flags = []) {
  const heights = cells(64, 64, (x, y) => 900 + 4 * hills(x, y));
  Deno.writeFileSync(join(folder, "map.tif"), tiff(64, 64, heights, "Float32", PLACE));
  const geometry = { type: "Point", coordinates: [1.506, 42.539] };
  const point = { type: "Feature", properties: { name: "<img src=x>" }, geometry };
  Deno.writeTextFileSync(join(folder, "point.geojson"), JSON.stringify(point));
  const scene = ["map.tif", "--overlay", "point.geojson", "--palette", "elevation", "--still"];
  succeeded(await ridgewalk(["export", ...scene, ...flags, "-o", "page.html"], folder));
  return [pathToFileURL(join(folder, "page.html")).href, scene];
}

const cameraIn = (url) => /camera=([^&]+)/.exec(url)?.[1].split(",").map(Number);

/** Does `act`, and returns the camera of the address once that has changed and come to rest. */
async function cameraAfter(href, act) {
  const before = await href();
  await act();
  let last = await until(
    async () => await href() !== before && await href(),
    () => "a new address",
  );
  while (await sleep(900), last !== (last = await href()));
  return cameraIn(last);
}

testInFolder("a page of 1025² samples of pure noise is under 5 MB", async (folder) => {
  let seed = 1;
  const noise = cells(1025, 1025, () => (seed = seed * 48271 % 0x7fffffff) / 1e6);
  Deno.writeFileSync(join(folder, "noise.tif"), tiff(1025, 1025, noise, "Float32", PLACE));
  const { stderr } = succeeded(await ridgewalk(["export", "noise.tif", "-o", "a.html"], folder));
  assert.match(stderr, /rounded to steps of 0\.031/);
  const { size } = Deno.statSync(join(folder, "a.html"));
  assert.ok(size < 5e6, `${size} bytes`);
}, slow);

testInFolder("an exported page is replaced, and no other page is", async (folder) => {
  const run = (name) => ridgewalk(["export", "hill.pgm", "-o", name], folder);
  Deno.writeTextFileSync(join(folder, "index.html"), "<!doctype html><p>Mine");
  assertRefused(await run("index.html"), 2, /index\.html/);
  succeeded(await run("a.html"));
  succeeded(await run("a.html"));
}, slow);

testInFolder(
  "offline in Chromium, a page explores, and its address opens the same view",
  async (folder) => {
    const [url, scene] = await exportPage(folder, ["--title", MARKUP, ...AFAR]);
    await withPage(
      async (page) => {
        await page.goto(url);
        await shown(page);
        assert.equal(await page.evaluate("typeof SharedArrayBuffer"), "undefined");
        await until(() => page.workers().length === 1, () => "one worker to draw");
        assert.deepEqual([await page.title(), await page.textContent("#title")], [MARKUP, MARKUP]);
        assert.equal(await page.textContent("#labels div"), "<img src=x>");
        assert.equal(await page.locator("img").count(), 0);

        await page.keyboard.press("l");
        const output = "--no-labels --size 320x200 --format rgba -o -".split(" ");
        const { bytes } = succeeded(
          await ridgewalk(["render", ...scene, ...AFAR, ...output], folder),
        );
        const shows = (wanted) =>
          until(async () => await canvasBytes(page) === wanted, () => "the same bytes", 200);
        await shows(bytes.toBase64());

        const href = () => page.evaluate("location.href");
        const turned = await cameraAfter(href, async () => {
          await page.mouse.move(100, 100);
          await page.mouse.down();
          await page.mouse.move(140, 100, { steps: 2 });
          await page.mouse.up();
          await page.dispatchEvent("canvas", "mouseleave");
        });
        assert.equal(turned[3], 90 * 40 / 200);
        const flown = await cameraAfter(href, async () => {
          for (const key of ["Escape", "w", "ArrowUp"]) await page.keyboard.press(key);
        });
        assert.ok(flown[1] < turned[1], `${flown}`);
        const address = await href(), seen = await canvasBytes(page);
        assert.match(address, /#view=fly&camera=[^&]+&wireframe=true&labels=false$/);

        await page.context().setOffline(false);
        await withStaticHost(folder, false, async (home) => {
          await page.goto(`${home}page.html${new URL(address).hash}`);
          await shows(seen);
          await page.goto(`${home}page.html#view=walk&camera=10,20,0,90,0`);
          await until(async () => await canvasBytes(page) !== seen, () => "another view");
          const walker = await cameraAfter(href, () => page.keyboard.press("w"));
          assert.deepEqual([walker[0], walker[1], walker[3]], [10, 20, 90]);
        });
      },
      undefined,
      { offline: true },
    );
  },
  lacksProgram("chromium"),
);

testInFolder("a page is explored by touch, and P downloads a picture", async (folder) => {
  const [url] = await exportPage(folder, ["--size", "64x48"]);
  await withPage(
    async (page) => {
      await page.goto(url);
      await statusMatching(page, /pinch/);
      const devtools = await page.context().newCDPSession(page);
      const href = () => page.evaluate("location.href");
      const stroke = (...frames) =>
        cameraAfter(href, async () => {
          for (const [n, fingers] of [...frames, []].entries()) {
            const type = n === 0 ? "touchStart" : fingers.length > 0 ? "touchMove" : "touchEnd";
            const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
            await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
            await sleep(100);
          }
        });
      const turned = await stroke([[150, 200]], [[190, 200]], [[250, 200]]);
      const nearer = await stroke([[170, 200], [230, 200]], [[100, 200], [300, 200]]);
      assert.ok(nearer[2] < turned[2] && nearer[3] === turned[3], `${turned} ${nearer}`);
      const landed = await cameraAfter(href, () => page.tap("#to-view"));
      // A quarter of the picture's height to the left is 22.5° to the right.
      const looked = await stroke([[300, 100]], [[260, 100]], [[200, 100]]);
      assert.ok(Math.abs((looked[3] - landed[3] + 360) % 360 - 22.5) < 0.1, `${landed} ${looked}`);
      const { x, y, width } = await page.locator("#stick").boundingBox();
      const walked = await stroke([[x + width / 2, y + width / 2]], [[x + width / 2, y]]);
      assert.ok(walked[3] === looked[3] && `${walked}` !== `${looked}`);

      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.keyboard.press("p"),
      ]);
      assert.equal(new DataView(Deno.readFileSync(await download.path()).buffer).getUint32(16), 64);
    },
    { width: 400, height: 400 },
    { hasTouch: true, isMobile: true },
  );
}, lacksProgram("chromium"));

testInFolder(
  "in Firefox, from a file and from a host, mouse, keys and touch work",
  async (folder) => {
    const [url] = await exportPage(folder, [
      "--view",
      "walk",
      "--goto",
      "cell:30,30",
      "--look",
      "0",
    ]);
    await withStaticHost(folder, false, (home) =>
      withFirefox(async (send) => {
        const value = async (expression) =>
          (await send("script.evaluate", { expression, awaitPromise: false })).result?.value;
        const href = () => value("location.href");
        const open = async (url) => {
          await send("browsingContext.navigate", { url, wait: "complete" });
          const ready =
            `document.querySelector("canvas + div").shadowRoot.getElementById("cover").hidden`;
          await until(() => value(ready), () => "a picture", 200);
        };
        const perform = (source) =>
          cameraAfter(href, () => send("input.performActions", { actions: [source] }));
        const drag = (pointerType) =>
          perform({
            ...{ type: "pointer", id: pointerType, parameters: { pointerType } },
            actions: [
              { type: "pointerMove", x: 200, y: 80 },
              { type: "pointerDown", button: 0 },
              { type: "pointerMove", x: 300, y: 80 },
              { type: "pointerUp", button: 0 },
            ],
          });
        const press = (value) =>
          perform({
            type: "key",
            id: "keys",
            actions: ["keyDown", "keyUp"].map((type) => ({ type, value })),
          });

        await send("browsingContext.setViewport", { viewport: { width: 400, height: 200 } });
        await open(url);
        const walked = await press("\uE013");
        assert.ok(walked[1] < 30, `${walked}`);
        assert.ok(Math.abs((await drag("mouse"))[3] - walked[3] - 45) < 0.1);
        const touched = await drag("touch");
        assert.ok(Math.abs(touched[3] - walked[3]) < 0.1, `${touched}`);
        await open(`${home}page.html${new URL(await href()).hash}`);
        // A walker is stood on the ground again, which takes the rounding off the altitude.
        const reopened = await press("w");
        assert.ok(reopened.every((value, n) => Math.abs(value - touched[n]) < 0.01), `${reopened}`);
      }));
  },
  lacksProgram("firefox-esr"),
);
