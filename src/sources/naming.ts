import { located } from "../core/errors.ts";
import { TileError } from "../terrain/pyramid/tiles.ts";

/** Runs `work`, and puts `name` before any complaint but a `TileError`, which names its own cause. */
export async function naming<T>(name: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof TileError ? error : located(error, name);
  }
}
