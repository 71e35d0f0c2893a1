// Prints what the main export makes of the maps that are named, on threads.
import * as ridgewalk from "@ridgewalk/ridgewalk";
import process from "node:process";
import { digest } from "./digest.js";

const screen = new ridgewalk.TerminalScreen({ colors: "truecolor", rows: 2 });
for (const name of process.argv.slice(2)) {
  const map = await ridgewalk.loadMap(name);
  const picture = await ridgewalk.renderView(map, { width: 64, height: 36, threads: 2 });
  console.log(JSON.stringify({ info: map.info, ...await digest(picture) }));
  await screen.present(picture);
}
await ridgewalk.loadMap("none.png").catch((error) => console.log(error.name, error.message));
