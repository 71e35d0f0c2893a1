/** Where the eye is, and where it looks. */
export interface Camera {
  /** East, in the file's cells. */
  readonly col: number;
  /** South, in the file's cells. */
  readonly row: number;
  /** Up, in the map's height units. */
  readonly alt: number;
  /** Degrees clockwise from north. */
  readonly heading: number;
  /** Degrees up. */
  readonly pitch: number;
}

/** All that can change from frame to frame. A world, a view and a size decide every pixel. */
export interface View {
  readonly camera: Camera;
  /** Vertical, in degrees. */
  readonly fov: number;
  /** Thirtieths of a second: moves water, clouds and snow. A still scene stays at 0. */
  readonly frame: number;
  /** Shows the map as a solid block, as in orbit. */
  readonly block: boolean;
  /** The water level in the map's height units, or null for none. */
  readonly water: number | null;
  /** The hour of the day, or null for the scene's own sun. */
  readonly time: number | null;
  readonly wireframe: boolean;
  readonly reflection: boolean;
  readonly snow: boolean;
  readonly snowTexture: boolean;
}

/** The hours between which `time` moves the sun, and the hour nearest the default light. */
export const DAY = { dawn: 4.5, dusk: 19.5, usual: 16.75 } as const;

/** As HH:MM. */
export function formatTime(hours: number): string {
  const minutes = Math.round(hours * 60);
  const two = (n: number): string => String(n).padStart(2, "0");
  return `${two(Math.floor(minutes / 60))}:${two(minutes % 60)}`;
}
