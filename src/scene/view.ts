import type { Look } from "../options/look.ts";
import type { Camera } from "../options/start.ts";

export type { Camera };

/** All that can change from frame to frame. A world, a view and a size decide every pixel. */
export interface View extends Look {
  readonly camera: Camera;
  /** Thirtieths of a second: moves water, clouds and snow. A still scene stays at 0. */
  readonly frame: number;
  /** Shows the map as a solid block, as in orbit. */
  readonly block: boolean;
  /** Used where `exaggerate` is null. It stretches the ground's shape, but not its light or cover. */
  readonly guessedExaggeration: number;
  /** Used where `curvature` is null. */
  readonly guessedCurvature: boolean;
}

/** Bands along a picture's edges, as shares of its width and of its height. */
export interface Margins {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** Through a lens this long, in degrees, perspective moves nothing by as much as a pixel. */
export const ORTHO_FOV = 0.05;

/** Whether a view has no perspective, and so one scale all across the picture. */
export function isOrtho({ fov, block, camera }: View): boolean {
  return fov <= ORTHO_FOV && (block || camera.pitch === -90);
}

/** The hours between which `time` moves the sun, and the hour nearest the default light. */
export const DAY = { dawn: 4.5, dusk: 19.5, usual: 16.75 } as const;
