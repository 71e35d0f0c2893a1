// A tour of a cave: the way to its farthest reachable place, down the middle of its passages.

import { clamp, lerp } from "../../math/scalar.ts";
import type { Camera } from "../../scene/view.ts";
import type { Collider } from "../camera/collider.ts";
import type { Spot } from "../../terrain/query/query.ts";
import { turnBetween } from "./path.ts";
import { smoothed } from "./smoothing.ts";

const NODES_ACROSS = 160;
/** A step's cost, by how many nodes it is from a wall. */
const WALL_COSTS = [0, 12, 6, 3, 2, 1];

/** Places on a square lattice through the start, and the open ways between neighbours. */
interface Maze {
  /** The start comes first. */
  readonly spots: Spot[];
  readonly links: number[][];
}

function exploreMaze(collider: Collider, start: Spot): Maze {
  const { width, height, stride } = collider.land.terrain;
  const spacing = stride * Math.max(Math.max(width, height) / NODES_ACROSS, 0.5);
  const cells = [[0, 0]];
  const maze: Maze = { spots: [{ col: start.col, row: start.row }], links: [] };
  const known = new Map<string, number>([["0,0", 0]]);
  for (let node = 0; node < cells.length; node++) {
    const [i0, j0] = cells[node];
    maze.links.push([]);
    for (const [i, j] of [[i0 + 1, j0], [i0 - 1, j0], [i0, j0 + 1], [i0, j0 - 1]]) {
      const spot = { col: start.col + i * spacing, row: start.row + j * spacing };
      const name = `${i},${j}`;
      const inside = collider.inside(spot);
      const fits = known.has(name) ||
        inside.col === spot.col && inside.row === spot.row &&
          collider.room(spot) >= 0;
      if (!fits || !collider.connects(maze.spots[node], spot)) continue;
      if (!known.has(name)) {
        known.set(name, cells.length);
        cells.push([i, j]);
        maze.spots.push(spot);
      }
      maze.links[node].push(known.get(name)!);
    }
  }
  return maze;
}

/** For each node, 1 beside a wall, 2 one node further in, and so on as far as the costs go. */
function wallDistances({ links }: Maze): number[] {
  let distances: number[] = links.map((near) => near.length < 4 ? 1 : WALL_COSTS.length - 1);
  for (let round = 2; round < WALL_COSTS.length; round++) {
    const before = distances;
    distances = links.map((near, node) =>
      Math.min(before[node], ...near.map((other) => before[other] + 1))
    );
  }
  return distances;
}

/** The cheapest way from the start to a far and roomy node (Dijkstra's, with a bucket per cost). */
function longestWay(maze: Maze): Spot[] {
  const walls = wallDistances(maze);
  const parents = new Map<number, number>([[0, -1]]);
  const hops = maze.spots.map(() => 0);
  const buckets: number[][] = [[0]];
  let goal = 0;
  const merit = (node: number): number => hops[node] * (10 + walls[node]);
  for (let cost = 0; cost < buckets.length; cost++) {
    for (const node of buckets[cost] ?? []) {
      if (merit(node) > merit(goal)) goal = node;
      for (const next of maze.links[node].filter((other) => !parents.has(other))) {
        parents.set(next, node);
        hops[next] = hops[node] + 1;
        (buckets[cost + WALL_COSTS[walls[next]]] ??= []).push(next);
      }
    }
  }
  const way: Spot[] = [];
  for (let node = goal; node >= 0; node = parents.get(node)!) {
    way.push(maze.spots[node]);
  }
  return way.reverse();
}

function between(from: Spot, to: Spot, share: number): Spot {
  return { col: lerp(from.col, to.col, share), row: lerp(from.row, to.row, share) };
}

/** Rounds a way's corners, as far as the rock allows. */
function relax(collider: Collider, way: Spot[], rounds: number): void {
  for (let round = 0; round < rounds; round++) {
    for (let at = 1; at < way.length - 1; at++) {
      const spot = between(way[at], between(way[at - 1], way[at + 1], 0.5), 0.6);
      const open = collider.room(spot) >= 0 &&
        collider.connects(way[at - 1], spot) &&
        collider.connects(spot, way[at + 1]);
      if (open) way[at] = spot;
    }
  }
}

/** A place for each frame, at an even speed that eases in and out and is never a rush. */
function pace(collider: Collider, way: Spot[], frames: number): Spot[] {
  const { land, eyeHeight } = collider;
  const marks = [0];
  for (let at = 1; at < way.length; at++) {
    marks.push(marks[at - 1] + land.distance(way[at - 1], way[at]));
  }
  const farthest = Math.max(eyeHeight * land.terrain.zScale * frames / 6, land.side / 2);
  const total = Math.min(marks[way.length - 1], farthest);
  const even = Array.from({ length: frames }, (_, at) => clamp((at - 30) / (frames - 61), 0, 1));
  let at = 0;
  return smoothed(even, 30, false).map((share): Spot => {
    while (at < way.length - 2 && marks[at + 1] < share * total) at++;
    const leg = marks[at + 1] - marks[at];
    return leg > 0 ? between(way[at], way[at + 1], (share * total - marks[at]) / leg) : way[at];
  });
}

export function caveTour(collider: Collider, start: Camera, frames: number): Camera[] {
  const way = longestWay(exploreMaze(collider, start));
  relax(collider, way, 24);
  const spots = pace(collider, way, frames);

  // Look at where the tour will be in a while. With nowhere to go, look around.
  let heading = way.length > 1 ? collider.land.bearing(way[0], way[1]) : start.heading;
  const bearings = spots.map((spot, frame) => {
    const later = spots[Math.min(frame + 45, frames - 1)];
    if (way.length < 2) return heading += 360 / frames;
    if (frame > frames - 45 || collider.land.distance(spot, later) === 0) {
      return heading;
    }
    return heading += turnBetween(heading, collider.land.bearing(spot, later));
  });
  const headings = smoothed(bearings, 40, false);
  const alts = smoothed(spots.map((spot) => collider.eye(spot, null)), 20, false);
  return spots.map((spot, frame): Camera => ({
    ...spot,
    alt: collider.clear(spot, alts[frame], null),
    heading: headings[frame],
    pitch: 0,
  }));
}
