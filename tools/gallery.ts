// Redraws docs/pictures by running the `render` commands in docs/gallery.md. Stills are kept as JPEG.
// A command whose map isn't at hand is skipped; give the folders to look in as arguments.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import jpeg from "npm:jpeg-js@0.4.4";
import { loadImage } from "../src/formats/load.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const JPEG_QUALITY = 84;

const page = await Deno.readTextFile(join(ROOT, "docs", "gallery.md"));
for (const [, words, name] of page.matchAll(/^ridgewalk render (.*?) ?-o (\S+)$/gm)) {
  const args = words.match(/'[^']*'|\S+/g)!.map((word) => word.replaceAll("'", ""));
  if (!args[0].startsWith("-")) {
    const map = [".", ...Deno.args].map((folder) => join(folder, args[0])).find(existsSync);
    if (map === undefined) {
      console.log(`${name}: skipped, since ${args[0]} is not here.`);
      continue;
    }
    args[0] = map;
  }
  const drawn = join(ROOT, "docs", "pictures", name);
  const command = ["run", "-A", join(ROOT, "main.ts"), "render", ...args, "-o", drawn];
  const { success } = await new Deno.Command(Deno.execPath(), { args: command }).spawn().status;
  if (!success) Deno.exit(1);
  if (name.endsWith(".png")) {
    const { data } = jpeg.encode(await loadImage(drawn), JPEG_QUALITY);
    await Deno.writeFile(drawn.replace(/png$/, "jpg"), data);
    await Deno.remove(drawn);
  }
  console.log(`${name}: drawn.`);
}
