import assert from "node:assert/strict";
import { parseArguments } from "../../../src/cli/arguments.ts";
import { renderWords } from "../../../src/cli/explore/reproduce.ts";
import { startView } from "../../../src/explore/camera/start.ts";
import { openFilm } from "../../../src/explore/paths/film.ts";
import { formatPath, parsePath } from "../../../src/explore/paths/path_file.ts";
import { exploreOptionsOf } from "../../../src/library/opening.ts";
import { isOrtho } from "../../../src/scene/view.ts";
import { explore, site } from "../sites.ts";

const MAP = site(60, 60, (i, j) => 5 * Math.sin(i / 9) * Math.cos(j / 7));
const optionsOf = (line) => exploreOptionsOf(parseArguments(line).options, null);

Deno.test("only orbit loses its perspective, and recordings and printed commands hold that", async () => {
  for (const line of ["a.tif --ortho", "a.tif --ortho --view top"]) {
    const words = [...line.split(" "), "--still"];
    const { explorer, press, run } = explore(MAP, { ...await optionsOf(words), record: true });
    const views = [explorer.view], flat = [];
    for (const command of ["faster", "view", "view", "view"]) {
      press(command);
      for (let step = 0; step < 4; step++) {
        run(1);
        views.push(explorer.view);
      }
      flat.push(isOrtho(explorer.view));
      const again = await optionsOf(renderWords(parseArguments(words), explorer.progress, "a.png"));
      assert.deepEqual(startView(MAP, again), explorer.view, `${line}, ${command}`);
    }
    assert.deepEqual(flat, [true, false, false, true]);
    assert.ok(views[4].camera.alt < 0.9 * views[0].camera.alt, "+ zooms in");
    const film = openFilm(MAP, { path: parsePath(formatPath(explorer.recording)) }, 1);
    views.forEach((view, frame) => assert.deepEqual(film.view(frame), view));
  }
});
