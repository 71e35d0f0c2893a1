// Makes an mp4 through the user's own ffmpeg.

import { createReadStream } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { openOutput, type OutputFile } from "../output.ts";
import { isInstalled, mayRun, startProgram } from "./programs.ts";
import { makeScratchFolder } from "../scratch.ts";

/** A y4m can't say that it is sRGB in BT.601's matrix, and players take large films for BT.709. */
const COLOURS = "colorspace=smpte170m:range=tv:color_primaries=bt709:color_trc=iec61966-2-1";
/** Players want the index at the start. */
const ENCODING = ["-vf", `setparams=${COLOURS}`, "-movflags", "+faststart", "-f", "mp4"];

function missing(): InputError {
  const way = mayRun("ffmpeg")
    ? "isn't on the PATH: install it (apt install ffmpeg, brew install ffmpeg)"
    : "may not be run: add --allow-env --allow-run=ffmpeg";
  return new InputError(`an mp4 needs ffmpeg, which ${way}.\nA .gif or a .y4m needs nothing.`);
}

/** Throws now what `openMp4` would throw once the first frame is ready. */
export function requireFfmpeg(): void {
  if (!mayRun("ffmpeg") || !isInstalled("ffmpeg")) throw missing();
}

/**
 * Takes a y4m stream with even sides. The film is made in a scratch folder, so `path` is complete or
 * absent.
 */
export async function openMp4(path: string): Promise<OutputFile> {
  const output = await openOutput(path), scratch = makeScratchFolder();
  const film = join(scratch.folder, "film.mp4");
  const ffmpeg = startProgram("ffmpeg", {
    args: ["-v", "error", "-f", "yuv4mpegpipe", "-i", "pipe:0", ...ENCODING, `file:${film}`],
    stdin: "piped",
    stderr: "piped",
  });
  if (ffmpeg === null) throw missing();
  const input = ffmpeg.stdin.getWriter(), complaints = new Response(ffmpeg.stderr).text();
  async function fail(): Promise<never> {
    const reason = oneLine(await complaints).slice(0, 300) || "it gives no reason";
    throw new InputError(`ffmpeg failed, so no film was written: ${reason}`);
  }
  return {
    write: (bytes: Uint8Array): Promise<void> => input.write(bytes.slice()).catch(fail),
    async finish(): Promise<void> {
      await input.close().catch(fail);
      if (!(await ffmpeg.status).success) await fail();
      for await (const piece of createReadStream(film)) await output.write(piece);
      await output.finish();
      scratch.remove();
    },
  };
}
