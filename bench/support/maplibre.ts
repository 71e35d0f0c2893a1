// MapLibre GL in Chromium, on the software renderer SwiftShader, showing a tile set as terrain.
import { join } from "node:path";
import { launchChromium } from "../../tests/support/playwright.ts";
import type { Handler } from "../../tests/support/tile_server.ts";

/** It is fetched only when this runs, and so is in no lockfile. */
const MAPLIBRE = "maplibre-gl@6.22.0";
const FRAMES = 10;

export interface Eye {
  readonly lat: number;
  readonly lon: number;
  readonly alt: number;
  readonly heading: number;
  readonly pitch: number;
}

async function packageFolder(): Promise<string> {
  const args = ["info", "--json", "--no-config", "--no-lock", `npm:${MAPLIBRE}`];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).npmPackages[MAPLIBRE].localPath;
}

/** Hill shading over terrain, with a sky: the least that shows the ground. */
function pageFor({ lat, lon, alt, heading, pitch }: Eye): string {
  return `<!doctype html><body style="margin:0"><div id="map" style="width:100vw;height:100vh"></div>
<script type="module">
import { Map } from "/maplibre/maplibre-gl.mjs";
const dem = { type: "raster-dem", tiles: [location.origin + "/{z}/{x}/{y}.png"], tileSize: 512, maxzoom: 12 };
const map = new Map({
  container: "map", maxPitch: 90, attributionControl: false, centerClampedToGround: false,
  center: [${lon}, ${lat}], zoom: 12, fadeDuration: 0,
  style: {
    version: 8, sources: { ground: dem, shade: dem }, terrain: { source: "ground" }, sky: {},
    layers: [
      { id: "green", type: "background", paint: { "background-color": "#8a6" } },
      { id: "shade", type: "hillshade", source: "shade" },
    ],
  },
});
map.setVerticalFieldOfView(60);
const look = (heading) =>
  map.jumpTo(map.calculateCameraOptionsFromCameraLngLatAltRotation([${lon}, ${lat}], ${alt}, heading, ${
    90 + pitch
  }));
// Reading a pixel waits until the frame has really been drawn.
const finish = () => {
  const gl = map.getCanvas().getContext("webgl2");
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  return performance.now();
};
look(${heading});
await map.once("idle");
const complete = finish(), frames = [];
for (let n = 1; n <= ${FRAMES}; n++) {
  const start = performance.now();
  look(${heading} + n % 2 / 10);
  await map.once("render");
  frames.push(finish() - start);
}
window.result = { complete, frames };
</script>`;
}

/** Serves the page at / and the library under /maplibre/. */
export async function maplibrePage(eye: Eye): Promise<Handler> {
  const folder = join(await packageFolder(), "dist");
  return (path: string): Response | undefined => {
    if (path === "/") {
      return new Response(pageFor(eye), { headers: { "content-type": "text/html" } });
    }
    const name = /^\/maplibre\/([\w-]+\.mjs)$/.exec(path)?.[1];
    const headers = { "content-type": "text/javascript" };
    return name ? new Response(Deno.readFileSync(join(folder, name)), { headers }) : undefined;
  };
}

/** Milliseconds from opening the page to a complete picture, and for each frame after that. */
export async function runMaplibre(
  url: string,
  picture: string,
): Promise<{ complete: number; frames: number[] }> {
  const browser = await launchChromium(["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(600_000);
    const failed = new Promise<never>((_, reject) => page.on("pageerror", reject));
    await page.goto(url);
    const result = await Promise.race([
      page.waitForFunction("window.result", null, { polling: 500 }),
      failed,
    ]);
    await page.screenshot({ path: picture });
    return await result.jsonValue() as { complete: number; frames: number[] };
  } finally {
    await browser.close();
  }
}
