// The same frames, as `mount` shows them.
import { mount } from "@ridgewalk/ridgewalk/web";
import expected from "./expected.js";
import { digestOfColors, HEIGHTS, MAP, SIZE, VIEWS } from "./frames.js";

export async function mountFrames() {
  const digests = {};
  for (const [name, { camera, look }] of Object.entries(VIEWS)) {
    const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), SIZE));
    const landscape = await mount(canvas, { heights: HEIGHTS, ...MAP, camera });
    landscape.set(look);
    // The first frames have a rough light, so it is watched until it has settled.
    for (let n = 0; n < 300 && digests[name]?.hash !== expected[name].hash; n++) {
      await new Promise((resolve) => setTimeout(resolve, 200));
      const image = canvas.getContext("2d").getImageData(0, 0, SIZE.width, SIZE.height);
      digests[name] = await digestOfColors(image);
    }
    landscape.close();
  }
  return digests;
}
