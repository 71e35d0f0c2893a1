// The app that Vite builds.
import { Framebuffer } from "@ridgewalk/ridgewalk/raster";
import { drawCalls } from "./draws.js";
import { mountFrames } from "./mounted.js";
import { report } from "./report.js";

report(async () => {
  const target = new Framebuffer(2, 2), context = document.querySelector("canvas").getContext("2d");
  target.clear({ color: [10, 20, 30] });
  context.putImageData(new ImageData(new Uint8ClampedArray(target.data.buffer), 2, 2), 0, 0);
  const shown = [...context.getImageData(1, 1, 1, 1).data];
  return { draws: await drawCalls(), frames: await mountFrames(), shown };
});
