import earcut from "npm:earcut@3.2.5";

/** Cuts a face, which may be concave, into triangles that turn as it does. Gives corner numbers. */
export function triangulate(corners: readonly (readonly number[])[]): number[] {
  if (corners.length === 3) return [0, 1, 2];
  // The face is flattened along the axis that shows the most of it.
  const areaAlong = (axis: number, points: typeof corners): number =>
    points.reduce((sum, point, i) => {
      const next = points[(i + 1) % points.length], a = (axis + 1) % 3, b = (axis + 2) % 3;
      return sum + (point[a] - next[a]) * (point[b] + next[b]);
    }, 0);
  const areas = [0, 1, 2].map((axis) => areaAlong(axis, corners));
  const axis = areas.map(Math.abs).indexOf(Math.max(...areas.map(Math.abs)));
  const turnsRight = (triangle: number[]): boolean =>
    areaAlong(axis, triangle.map((i) => corners[i])) * areas[axis] >= 0;

  // A bent face depends on its cut, so one that allows it gets the fan that other programs make.
  const fan = corners.slice(2).map((_, i) => [0, i + 1, i + 2]);
  if (fan.every(turnsRight)) return fan.flat();
  const cut = earcut(corners.flatMap((point) => [point[(axis + 1) % 3], point[(axis + 2) % 3]]));
  return Array.from({ length: cut.length / 3 }, (_, i) => cut.slice(3 * i, 3 * i + 3))
    .flatMap((triangle) => turnsRight(triangle) ? triangle : triangle.reverse());
}
