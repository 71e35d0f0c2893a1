// A picture of an elevation model, in the light of a late afternoon.
//
//   deno run -RW examples/dem.ts MAP OUT.png
import { encodePng, InputError, loadMap, renderView } from "../mod.ts";

const [input, output] = Deno.args;
if (output === undefined) {
  console.error("Usage: dem.ts MAP OUT.png");
  Deno.exit(2);
}

try {
  const map = await loadMap(input);
  const picture = await renderView(map, { width: 960, height: 540, samples: 2, time: 17 });
  await Deno.writeFile(output, await encodePng(picture));
  const { width, height, min, max } = map.info;
  console.log(`${output}: ${width} × ${height} cells, from ${min} to ${max}`);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  Deno.exit(1);
}
