// Options of `ridgewalk export`. Its table of writers says which kinds of file take which.

import type { Option } from "./option.ts";
import * as is from "./values.ts";

export const EXPORT = {
  radius: {
    stage: "program",
    group: "Exporting",
    takes: ["METRES", is.POSITIVE],
    help: "write only the square that reaches this far from --goto",
  },
  maxError: {
    stage: "program",
    group: "Exporting",
    takes: ["H", is.NOT_NEGATIVE],
    help: "how far above or below any cell a mesh may lie, in the units of the heights",
    otherwise: "a 300th of the relief; 0.02 mm in an STL",
  },
  widthMm: {
    stage: "program",
    group: "Exporting",
    takes: ["MM", is.between(1, 100_000)],
    help: "the longer side of an STL",
    default: 150,
  },
  resize: {
    stage: "program",
    group: "Exporting",
    takes: ["WxH", is.dimensions(16385)],
    help: "resample a heightmap to this size, corner to corner",
  },
  layer: {
    stage: "program",
    group: "Exporting",
    takes: ["height|normal|slope", is.oneOf(["height", "normal", "slope"])],
    help: "what a heightmap holds",
    default: "height",
  },
} as const satisfies Record<string, Option>;
