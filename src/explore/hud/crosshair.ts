// The mark on the point that the readings belong to.

import type { Image } from "../../core/grid.ts";
import type { ScreenPoint } from "../../input/events.ts";

/** An arm's length, as a share of the picture's height. */
const ARM = 0.012;

/** Four arms round an open middle. Each pixel is white or black, whichever shows on what is there. */
export function drawCrosshair(
  { width, height, data }: Image,
  pixelAspect: number,
  [shareX, shareY]: ScreenPoint,
): void {
  const arm = Math.max(Math.round(height * ARM), 1), gap = arm >> 1;
  const middleX = Math.floor(width * shareX), middleY = Math.floor(height * shareY);
  const mark = (x: number, y: number): void => {
    if (x < 0 || y < 0 || x >= width || y >= height) return;
    const at = (y * width + x) * 4;
    data.fill(data[at] + 2 * data[at + 1] + data[at + 2] > 4 * 150 ? 0 : 255, at, at + 3);
  };
  const thickness = height > 400 ? 2 : 1;
  for (const way of [-1, 1]) {
    for (let across = 0; across < thickness; across++) {
      for (let step = gap + 1; step <= gap + arm; step++) {
        mark(middleX - across, middleY + way * step);
      }
      const first = Math.round(gap / pixelAspect) + 1, count = Math.ceil(arm / pixelAspect);
      for (let step = first; step < first + count; step++) {
        mark(middleX + way * step, middleY - across);
      }
    }
  }
}
