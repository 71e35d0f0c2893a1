// `ridgewalk render`: draws a range of frames and writes them.

import type { Image } from "../../core/grid.ts";
import { arrive } from "../../explore/arrival.ts";
import { openingNotes } from "../../explore/camera/start.ts";
import { type Film, openFilm } from "../../explore/paths/film.ts";
import type { Frame, FrameSize } from "../../frame/frame.ts";
import { defaultThreads, Renderer } from "../../frame/renderer.ts";
import type { Options } from "../../options/table.ts";
import { openMp4, requireFfmpeg } from "../../platform/ffmpeg.ts";
import { openOutput, type OutputFile } from "../../platform/output.ts";
import { type EndSignal, onEndSignal, statusOf } from "../../platform/process/signals.ts";
import { buildWorld, creditOf } from "../../scene/world.ts";
import type { Invocation } from "../arguments.ts";
import { refuseToOverwrite } from "../files/overwrite.ts";
import { say } from "../messages.ts";
import { formatDuration, ProgressLine } from "../progress.ts";
import { loadScene } from "../scene.ts";
import { type FileEncoder, openEncoder } from "./encoders.ts";
import { planRender, type RenderPlan } from "./render_plan.ts";

const PREVIEWS = 12;
const PREVIEW_SIDE = 320;

type Range = readonly [number, number];

interface Job {
  readonly plan: RenderPlan;
  readonly options: Options;
  readonly renderer: Renderer;
  readonly film: Film;
}

async function drawPreviews(job: Job, [first, last]: Range, size: FrameSize): Promise<Image[]> {
  const scale = Math.min(1, PREVIEW_SIDE / Math.max(size.width, size.height));
  const width = Math.ceil(size.width * scale), height = Math.ceil(size.height * scale);
  const count = Math.min(PREVIEWS, last - first + 1);
  const images: Image[] = [];
  for (let i = 0; i < count; i++) {
    const view = job.film.view(first + Math.round(i * (last - first) / Math.max(1, count - 1)));
    const { data } = await job.renderer.draw(view, { ...size, width, height });
    images.push({ width, height, data: data.slice() });
  }
  return images;
}

/** Each frame is drawn while the one before it is encoded and written. */
async function* drawAhead(job: Job, [first, last]: Range, size: FrameSize): AsyncGenerator<Frame> {
  const draw = (frame: number): Promise<Frame> => {
    const buffers = job.plan.pass !== "color";
    const sightings = job.plan.format === "ansi";
    const drawn = job.renderer.draw(job.film.view(frame), size, { buffers, sightings });
    drawn.catch((): void => {}); // A failure is met when its turn comes.
    return drawn;
  };
  let next = draw(first);
  for (let frame = first; frame <= last; frame++) {
    const drawn = await next;
    if (frame < last) next = draw(frame + 1);
    yield drawn;
  }
}

/** Returns what to call after each frame. The first pays for baking, so it is left out of the pace. */
function meter(progress: ProgressLine, total: number): (done: number) => void {
  let startedAt = 0;
  return (done: number): void => {
    if (done === 1) startedAt = performance.now();
    if (done === 1 || done === total) return;
    const pace = (performance.now() - startedAt) / 1000 / (done - 1);
    const share = Math.floor(100 * done / total), left = formatDuration(pace * (total - done));
    progress.show(`Frame ${done} of ${total} (${share}%), ${left} left`);
  };
}

async function writeFrames(
  job: Job,
  range: Range,
  size: FrameSize,
  progress: ProgressLine,
): Promise<void> {
  const { plan, options } = job;
  const [first, last] = range;
  const advance = meter(progress, last - first + 1);
  const previews = plan.format === "gif" ? await drawPreviews(job, range, size) : [];
  const frames = drawAhead(job, range, size);
  const span = plan.name.numbered ? 1 : last - first + 1;
  for (let start = first; start <= last; start += span) {
    const output: OutputFile = await (plan.format === "mp4" ? openMp4 : openOutput)(
      plan.name.nameOf(start),
    );
    const encoder: FileEncoder = await openEncoder(plan, options, previews);
    for (let frame = start; frame < start + span; frame++) {
      await output.write(await encoder.encode((await frames.next()).value));
      advance(frame - first + 1);
    }
    if (encoder.trailer) await output.write(encoder.trailer);
    await output.finish();
  }
}

export async function render(invocation: Invocation): Promise<void> {
  const { options } = invocation;
  const plan = planRender(invocation);
  const checkNames = (frames: Range): Promise<void> =>
    refuseToOverwrite(invocation, "-o", plan.name.namesAtRisk(frames), plan.format);
  await checkNames(options.frames ?? [0, 0]);
  if (plan.format === "mp4") requireFfmpeg();
  const renderer = new Renderer({ threads: options.threads ?? defaultThreads() });
  const progress = new ProgressLine();
  try {
    const [scene, { frameSize }] = await Promise.all([
      loadScene(invocation),
      openEncoder(plan, options),
    ]);
    const whole = buildWorld(scene.source);
    renderer.load(whole);
    const { world, options: explore } = await arrive(whole, scene.explore);
    const aspect = frameSize.width * (frameSize.pixelAspect ?? 1) / frameSize.height;
    const film = openFilm(world, explore, aspect);
    const range: Range = options.frames ?? [0, plan.single ? 0 : (film.frames ?? 1) - 1];
    // Only now is the length of a tour or a path known.
    if (!options.frames && plan.name.numbered) await checkNames([1, range[1]]);
    onEndSignal((signal: EndSignal): void => {
      progress.clear();
      Deno.exit(statusOf(signal));
    });
    // Somebody watching learns of guesses in time to stop. In a log, a failure is all that is said.
    const notes = [...scene.notes, ...world.notes, ...openingNotes(world, explore)],
      watched = Deno.stderr.isTerminal();
    if (watched) notes.forEach(say);
    await writeFrames({ plan, options, renderer, film }, range, frameSize, progress);
    [...watched ? [] : notes, ...renderer.notes, ...creditOf(world)].forEach(say);
  } finally {
    progress.clear();
    renderer.close();
  }
}
