// How each kind of scene is drawn.
import { CavePasses } from "../scene/cave/passes.ts";
import { OutdoorPasses } from "../scene/outdoor/passes.ts";
import type { PassContext, Passes } from "../scene/pass/pass_context.ts";
import type { World } from "../scene/world.ts";

export function passesFor(world: World, main: PassContext, mirror: PassContext): Passes {
  return world.cave ? new CavePasses(world.cave, main, mirror) : new OutdoorPasses(main, mirror);
}
