import assert from "node:assert/strict";
import { parseArguments } from "../../../src/cli/arguments.ts";
import { renderWords } from "../../../src/cli/explore/reproduce.ts";
import { openingNotes, startView } from "../../../src/explore/camera/start.ts";
import { openFilm } from "../../../src/explore/paths/film.ts";
import { formatPath, parsePath } from "../../../src/explore/paths/path_file.ts";
import { exploreOptionsOf } from "../../../src/library/opening.ts";
import { explore, site } from "../sites.ts";

const guesses = { exaggeration: 3, releasedExaggeration: 20 };
const LOW = site(60, 60, (i, j) => Math.sin(i / 9) * Math.cos(j / 7), {}, guesses);
const optionsOf = (line) => exploreOptionsOf(parseArguments(line).options, null);
const pathOf = (version) =>
  parsePath(JSON.stringify({ version, keys: [{ frame: 0, camera: [9, 9, 5, 0, 0] }] }));

Deno.test("walking and flying are true to scale, and stored cameras keep their guess", async () => {
  for (
    const [line, expected] of [
      ["render", 3],
      ["--goto cell:9,9", 3],
      ["--camera cell:9,9,50,0,-30 --view orbit", 3],
      ["--view walk", 1],
      ["--view fly", 1],
      ["--tour", 1],
      ["--camera cell:9,9,5,0,0", 1],
      ["--camera 9,9,5,0,0", 20],
      ["--camera 9,9,50,0,-30 --view orbit", 20],
    ]
  ) {
    const options = await optionsOf(line.split(" "));
    assert.equal(openFilm(LOW, options, 1).view(0).guessedExaggeration, expected, line);
    assert.equal(explore(LOW, options).explorer.view.guessedExaggeration, expected, line);
    assert.match(
      openingNotes(LOW, options).join(),
      expected === 1 ? /^$/ : new RegExp(` ${expected}\\b`),
    );
  }
  const played = [1, 2].map((version) => openFilm(LOW, { path: pathOf(version) }, 1).view(0));
  assert.deepEqual(played.map((view) => view.guessedExaggeration), [20, 1]);
});

Deno.test("V eases between the two scales, and a recording of that replays exactly", () => {
  const { explorer, press, run } = explore(LOW, { record: true });
  const views = [explorer.view];
  for (let step = 0; step < 50; step++) {
    if ([0, 20, 21].includes(step)) press("view");
    run(1);
    views.push(explorer.view);
  }
  const scales = views.map((view) => view.guessedExaggeration);
  assert.deepEqual([scales[0], scales[20], scales[50]], [3, 1, 3]);
  scales.slice(1).forEach((scale, at) => assert.ok(Math.abs(scale - scales[at]) < 0.25));
  const text = formatPath(explorer.recording), film = openFilm(LOW, { path: parsePath(text) }, 1);
  assert.equal(JSON.parse(text).version, 2);
  views.forEach((view, frame) => assert.deepEqual(film.view(frame), view));
});

Deno.test("a walk from a stored camera is still recorded as version 1", () => {
  const { explorer, run } = explore(LOW, {
    record: true,
    camera: [9, 9, 5, 0, 0],
    keepsGuess: true,
  });
  run(3);
  assert.doesNotMatch(formatPath(explorer.recording), /"version": 2|trueScale/);
});

Deno.test("the command printed at exit gives the same view, whatever its scale", async () => {
  for (const line of ["a.tif", "a.tif --view walk", "a.tif --camera 9,9,5,0,0"]) {
    const words = [...line.split(" "), "--still"];
    const { explorer, press, run } = explore(LOW, await optionsOf(words));
    for (const command of ["view", "view", "view", "exaggerateUp"]) {
      press(command);
      run(20);
      const again = await optionsOf(renderWords(parseArguments(words), explorer.progress, "a.png"));
      assert.deepEqual(startView(LOW, again), explorer.view, `${line}, ${command}`);
    }
  }
});
