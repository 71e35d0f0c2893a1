// `ridgewalk export`: writes a map, or a part of it, for other programs.

import { extname } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { EXPORT } from "../../options/export.ts";
import { destinationOf } from "../../options/start.ts";
import { flagOf, OPTIONS, type Options } from "../../options/table.ts";
import { openOutput, type OutputFile } from "../../platform/output.ts";
import { type EndSignal, onEndSignal, statusOf } from "../../platform/process/signals.ts";
import type { Invocation } from "../arguments.ts";
import { refuseToOverwrite } from "../files/overwrite.ts";
import { say } from "../messages.ts";
import { loadScene } from "../scene.ts";
import type { Contents } from "./job.ts";
import { partOf } from "./part.ts";
import { type Writer, WRITERS } from "./writers.ts";

function extensionsWhere(test: (writer: Writer) => boolean): string {
  const extensions = Object.keys(WRITERS).filter((name) => name !== ".tiff" && test(WRITERS[name]));
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(extensions);
}

function chooseWriter({ options, given }: Invocation): Writer {
  const extension = extname(options.output ?? "").toLowerCase(), writer = WRITERS[extension];
  if (!writer) {
    throw new UsageError(`export needs -o FILE, ending in ${extensionsWhere(() => true)}`);
  }
  for (const key of Object.keys(EXPORT) as (keyof typeof EXPORT)[]) {
    if (key === "radius" || !given.has(key) || writer.takes.includes(key)) continue;
    const others = extensionsWhere(({ takes }) => takes.includes(key));
    throw new UsageError(`${flagOf(key)} is for ${others}, not for ${extension}`);
  }
  if (options.layer === "normal" && extension === ".r16") {
    throw new UsageError("--layer normal has three channels: write it as .png or .tif");
  }
  if (options.radius !== undefined && !destinationOf(options)) {
    throw new UsageError("--radius needs --goto PLACE for its centre");
  }
  return writer;
}

/** Names the options of drawing that were given, but that such a file can't show. */
function unusedNotes({ options, given }: Invocation, { follows, takes }: Writer): string[] {
  const unused = ([...given] as (keyof Options)[]).filter((key): boolean => {
    const isOwn = key === "output" || key in EXPORT || OPTIONS[key].group === "Reading the map";
    return follows !== undefined && !isOwn && !follows.includes(key);
  });
  if (unused.length === 0) return [];
  const flags = unused.map((key): string => flagOf(key, options[key]));
  const list = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(flags);
  const hint = unused.includes("size") && takes.includes("resize")
    ? "--resize WxH sets its size"
    : "`ridgewalk render` draws pictures";
  return [`An exported ${extname(options.output!)} has no use for ${list}; ${hint}.`];
}

/** No file appears before all are written, and the first, which names the others, appears last. */
async function writeAll(names: readonly string[], contents: readonly Contents[]): Promise<void> {
  onEndSignal((signal: EndSignal): void => Deno.exit(statusOf(signal)));
  const written: OutputFile[] = [];
  for (const [n, parts] of contents.entries()) {
    const file = await openOutput(names[n]);
    for (const part of parts instanceof Uint8Array ? [parts] : parts) await file.write(part);
    written.unshift(file);
  }
  for (const file of written) await file.finish();
}

export async function exportMap(invocation: Invocation): Promise<void> {
  const { options } = invocation, writer = chooseWriter(invocation), output = options.output!;
  const files = writer.files(output, options);
  for (const [name, kind] of files) await refuseToOverwrite(invocation, "-o", [name], kind);
  // With a radius it is the square that --max-size thins, and not the whole map.
  const whole = options.radius === undefined ? options : { ...options, maxSize: undefined };
  const [scene, write] = await Promise.all([
    loadScene({ ...invocation, options: whole }, {
      narrow: (map) => partOf(map, options, writer.mostSide),
    }),
    writer.load(),
  ]);
  const notes = [...scene.notes, ...unusedNotes(invocation, writer)];
  try {
    const contents = await write({ invocation, output, scene, notes });
    await writeAll(files.map(([name]) => name), contents);
  } finally {
    scene.close?.();
  }
  new Set(notes).forEach(say);
}
