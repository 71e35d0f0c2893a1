// Files that are dropped on the window, or chosen from its Open button.

import { type Drop, type DropOutcome, faultOf, type Use, USES } from "../drop.ts";
import { append, browser, type DragEvent, type FileInput } from "../ui/dom.ts";
import type { Stage } from "../ui/stage.ts";

const MARKUP = `
<div id="open-menu" hidden>${
  USES.map((use) => `<button id="choose-${use}">${use[0].toUpperCase()}${use.slice(1)}…</button>`)
    .join("")
}</div>
<input id="chooser" type="file" multiple hidden>
<div id="drop" hidden>
  <div>Drop a map, a track or a picture</div>
  <div id="as-map">as heights</div><div id="as-drape">as a drape</div>
</div>
<div id="refusal" role="alert" hidden></div>`;

const STYLE = `
  #open-menu { position: fixed; right: 8px; bottom: 64px; padding: 6px; z-index: 2; }
  #tools.touch ~ #open-menu { top: 50px; bottom: auto; }
  #open-menu, #refusal { background: #10151cec; border-radius: 8px; }
  #open-menu button {
    display: block; width: 100%; padding: 8px 14px; text-align: left; cursor: pointer;
    font: inherit; color: inherit; border: 0; background: none;
  }
  #open-menu button:hover, #drop .under { color: #ffd98a; }
  #drop {
    position: fixed; inset: 0; display: grid; grid: 5fr 1fr / 1fr 1fr; gap: 12px; padding: 12px;
    font-size: 18px; background: #10151cc0; z-index: 8;
  }
  #drop div { display: grid; place-content: center; border: 2px dashed; border-radius: 8px; }
  #drop div:first-child { grid-column: span 2; }
  #refusal {
    position: fixed; left: 50%; top: 12px; transform: translateX(-50%); width: max-content;
    max-width: min(60em, 85%); padding: 10px 16px; white-space: pre-wrap; overflow-wrap: anywhere;
    border-left: 4px solid #ff8f7a; z-index: 2;
  }
`;

/** The share of the height that the two targets at the bottom take. */
const TARGETS = 1 / 6;

/** Rejects with what to tell the user. */
async function send(files: readonly File[], use?: Use): Promise<DropOutcome> {
  const drop: Drop = { files: files.map(({ name, size }) => ({ name, size })), use };
  const fault = faultOf(drop);
  if (fault) throw new Error(fault);
  const request = { method: "POST", body: new Blob([...files]) };
  const response = await fetch(`open?drop=${encodeURIComponent(JSON.stringify(drop))}`, request)
    .catch((): never => {
      throw new Error("That can't be read. If it is a folder, drop the files that are in it.");
    });
  const answer: DropOutcome | { refusal: string } = await response.json();
  if ("refusal" in answer) throw new Error(answer.refusal);
  return answer;
}

/** `queue` runs a job in its turn, and `show` puts what the program has opened on the screen. */
export function listenForFiles(
  stage: Stage,
  queue: (job: () => Promise<void>) => void,
  show: (outcome: DropOutcome) => Promise<void>,
): void {
  stage.add(MARKUP, STYLE);
  const [menu, targets, refusal] = ["open-menu", "drop", "refusal"].map((id) => stage.element(id));
  const open = (files: readonly File[], use?: Use): void =>
    queue(async (): Promise<void> => {
      refusal.hidden = true;
      stage.cover(`Opening ${files.length === 1 ? files[0].name : `${files.length} files`}…`);
      try {
        await show(await send(files, use));
      } catch (error) {
        Object.assign(refusal, { textContent: (error as Error).message, hidden: false });
      }
      stage.uncover();
    });
  stage.listen(browser, "pointerdown", () => refusal.hidden = true);
  stage.listen(browser.document, "keydown", (event) => {
    // Esc closes these, and so must not go on to end the program.
    if (event.key === "Escape" && !(menu.hidden && refusal.hidden)) event.stopPropagation();
    menu.hidden = refusal.hidden = true;
  });

  const chooser = stage.element("chooser") as FileInput;
  const button = append(stage.element("tools"), "button", { textContent: "Open", id: "to-open" });
  let chosenUse: Use | undefined;
  stage.listen(button, "click", () => {
    menu.hidden = !menu.hidden;
    button.blur();
  });
  stage.listen(stage.canvas, "pointerdown", () => menu.hidden = true);
  for (const use of USES) {
    stage.listen(stage.element(`choose-${use}`), "click", () => {
      [chosenUse, menu.hidden, chooser.value] = [use, true, ""];
      chooser.click();
    });
  }
  stage.listen(
    chooser,
    "change",
    () => chooser.files.length && open([...chooser.files], chosenUse),
  );

  const useAt = ({ clientX, clientY }: DragEvent): Use | undefined =>
    clientY < stage.height * (1 - TARGETS)
      ? undefined
      : clientX < stage.width / 2
      ? "map"
      : "drape";
  stage.listen(browser, "dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    targets.hidden = false;
    for (const use of ["map", "drape"]) {
      stage.element(`as-${use}`).className = use === useAt(event) ? "under" : "";
    }
  });
  stage.listen(browser, "dragleave", () => targets.hidden = true);
  stage.listen(browser, "drop", (event) => {
    targets.hidden = true;
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    open([...event.dataTransfer.files], useAt(event));
  });
}
