// How each kind of scene is drawn.
import { CavePasses } from "../scene/cave/passes.ts";
import { OutdoorPasses } from "../scene/outdoor/passes.ts";
import type { PassContext, Passes } from "../scene/pass_context.ts";
import type { World } from "../scene/world.ts";

export function passesFor(world: World, main: PassContext, mirror: PassContext): Passes {
  return world.cave ? new CavePasses(world.cave, main, mirror) : new OutdoorPasses(main, mirror);
}

/** Whether a world's passes read the baked daylight. A cave has its own maps instead. */
export function isDaylit(world: World): boolean {
  return world.cave === null;
}
