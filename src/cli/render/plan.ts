// What `render` is to write, settled and checked before anything is loaded.

import { extname } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { FORMATS } from "../../options/program.ts";
import { flagOf, type Options } from "../../options/table.ts";
import type { Invocation } from "../arguments.ts";
import { NamePattern } from "../files/pattern.ts";
import { isStdout } from "../../platform/output.ts";

type Format = typeof FORMATS[number];
type Pass = NonNullable<Options["pass"]>;

export interface RenderPlan {
  readonly format: Format;
  readonly pass: Pass;
  /** In pixels; in cells for ansi. */
  readonly size: readonly [number, number];
  readonly name: NamePattern;
  /** Whether there is room for one frame only. */
  readonly single: boolean;
}

const ANSI_SIZE = [80, 24] as const;
const OTHER_ENDINGS: Readonly<Record<string, Format>> = { ans: "ansi", tiff: "tif" };
const WITH_ALPHA: readonly Format[] = ["png", "tif", "rgba", "pfm"];
const LETTERED = ["title", "legend", "scaleBar", "northArrow"] as const;
const FORMAT_OF_PASS: Partial<Record<Pass, Format>> = { depth: "pfm", stencil: "png" };

function formatOf(output: string, { format, pass = "color" }: Options): Format {
  if (format) return format;
  const ending = extname(output).slice(1).toLowerCase();
  if (ending === "") return FORMAT_OF_PASS[pass] ?? "png";
  const named = FORMATS.find((name: Format): boolean => name === ending);
  if (named || Object.hasOwn(OTHER_ENDINGS, ending)) return named ?? OTHER_ENDINGS[ending];
  if (/^(glb|obj|stl|r16|html)$/.test(ending)) {
    throw new UsageError(`a .${ending} is written by \`ridgewalk export\`, not by render`);
  }
  throw new UsageError(
    `"${printable(output)}" names no format that can be written; ` +
      `end it in .${FORMATS.join(", .")}, or give --format`,
  );
}

function passOf(format: Format, { pass = format === "pfm" ? "depth" : "color" }: Options): Pass {
  const wanted = FORMAT_OF_PASS[pass];
  if (wanted && wanted !== format) {
    throw new UsageError(
      `--pass ${pass} is written as ${wanted}, not ${format}: -o NAME.${wanted}`,
    );
  }
  if (pass === "color" && format === "pfm") {
    throw new UsageError("pfm holds depth, not colour; use --pass depth, or -o NAME.png");
  }
  return pass;
}

export function planRender({ options, given }: Invocation): RenderPlan {
  const { output, frames } = options;
  if (output === undefined) {
    throw new UsageError("render needs somewhere to write: -o FILE, or -o - for stdout");
  }
  const format = formatOf(output, options);
  const pass = passOf(format, options);
  const name = new NamePattern(output);
  // Pictures can follow one another down a pipe, but no viewer would find them in a file.
  const single = !name.numbered &&
    (format === "tif" || (format === "png" || format === "pfm") && extname(output) !== "");
  if (single && frames && frames[0] < frames[1]) {
    throw new UsageError(
      `a ${format} file holds one frame; number the files, as in -o out/%04d.${format}`,
    );
  }
  if (isStdout(output) && format !== "ansi" && Deno.stdout.isTerminal()) {
    throw new UsageError(`${format} would garble the terminal; pipe it, or use -o FILE`);
  }
  if (/^(transparent|none)$/i.test(options.background ?? "") && !WITH_ALPHA.includes(format)) {
    throw new UsageError(
      `${format} can't be transparent; give --background a colour, or write a png`,
    );
  }
  const lettered = LETTERED.find((key) => options[key]);
  if (format === "ansi" && lettered) {
    throw new UsageError(`${flagOf(lettered)} needs more pixels than ansi has; write a png`);
  }
  const size = format === "ansi" && !given.has("size") ? ANSI_SIZE : options.size;
  return { format, pass, size, name, single };
}
