import assert from "node:assert/strict";
import { Presenter } from "../../src/terminal/presenter.ts";
import { scenery } from "./pictures.ts";
import { until } from "./until.ts";

Deno.test("after G, a still picture gets every pixel, however slow its first frame was", async () => {
  const tty = {
    entered: true,
    farewell: "",
    pacer: { speed: Infinity, allowance: {} },
    size: () => ({ columns: 80, rows: 24 }),
    hasRoom: () => true,
    send() {},
  };
  const capabilities = { modes: ["half", "kitty"], cell: () => ({ cellWidth: 8, cellHeight: 16 }) };
  const presenter = new Presenter(tty, capabilities, "truecolor", "half");
  const hud = { status: () => "", help: null }, widths = [];
  assert.equal(presenter.nextMode(), "kitty");
  // As a session does, it draws when the size has changed or the display asks.
  const tick = (moving) => {
    const size = presenter.frameSize(moving);
    if (size.width === widths.at(-1) && !presenter.wantsFrame()) return;
    widths.push(size.width);
    presenter.show(scenery(size, 0), hud, 5000);
  };
  tick(true);
  tick(true);
  await until(() => (tick(false), widths.length > 2), () => widths);
  tick(false);
  assert.deepEqual(widths, [640, 320, 640]);
});
