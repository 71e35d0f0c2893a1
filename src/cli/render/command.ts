// `ridgewalk render`: draws a range of frames and writes them.

import type { Image } from "../../core/grid.ts";
import { arrive } from "../../explore/arrival.ts";
import { openingNotes } from "../../explore/camera/start.ts";
import { type Film, openFilm } from "../../explore/paths/film.ts";
import { forStills } from "../../frame/finish.ts";
import { defaultThreads, Renderer } from "../../frame/renderer.ts";
import { backgroundOf, Figure } from "../../library/figure.ts";
import { lookOf } from "../../options/look.ts";
import type { Options } from "../../options/table.ts";
import { openMp4, requireFfmpeg } from "../../platform/programs/ffmpeg.ts";
import { openOutput, type OutputFile } from "../../platform/output.ts";
import { type EndSignal, onEndSignal, statusOf } from "../../platform/process/signals.ts";
import { buildWorld, creditOf } from "../../scene/world.ts";
import type { Invocation } from "../arguments.ts";
import { refuseToOverwrite } from "../files/overwrite.ts";
import { say } from "../messages.ts";
import { formatDuration, ProgressLine } from "../progress.ts";
import { loadScene } from "../scene.ts";
import { type FileEncoder, openEncoder, type PlacedFrame } from "./encoders.ts";
import { planRender, type RenderPlan } from "./plan.ts";

const PREVIEWS = 12;
const PREVIEW_SIDE = 320;
/** One picture shows its progress once it has been drawing for this long. */
const STILL_PATIENCE_MS = 1000;

type Range = readonly [number, number];

interface Job {
  readonly plan: RenderPlan;
  readonly options: Options;
  readonly renderer: Renderer;
  readonly film: Film;
  readonly figure: Figure;
  readonly progress: ProgressLine;
}

async function drawPreviews(job: Job, [first, last]: Range): Promise<Image[]> {
  const { size } = job.figure;
  const scale = Math.min(1, PREVIEW_SIDE / Math.max(size.width, size.height));
  const width = Math.ceil(size.width * scale), height = Math.ceil(size.height * scale);
  const count = Math.min(PREVIEWS, last - first + 1);
  const images: Image[] = [];
  for (let i = 0; i < count; i++) {
    const view = job.film.view(first + Math.round(i * (last - first) / Math.max(1, count - 1)));
    const { data } = await job.figure.preview(job.renderer, view, width, height);
    images.push({ width, height, data: data.slice() });
  }
  return images;
}

/** Returns what to call as one slow picture is drawn. */
function stillMeter(progress: ProgressLine): (share: number) => void {
  let first: readonly [number, number] | undefined;
  return (share: number): void => {
    const now = performance.now(), [since, from] = first ??= [now, share];
    if (now - since < STILL_PATIENCE_MS || share === 1) return;
    const left = formatDuration((now - since) / 1000 * (1 - share) / (share - from));
    progress.show(
      `Drawing (${Math.floor(100 * share)}%), ${left} left`,
    );
  };
}

/** Each frame is drawn while the one before it is encoded and written. */
async function* drawAhead(job: Job, [first, last]: Range): AsyncGenerator<PlacedFrame> {
  const { plan, figure } = job, onProgress = first === last ? stillMeter(job.progress) : undefined;
  const options = { buffers: plan.pass !== "color", sightings: plan.format === "ansi", onProgress };
  const draw = (frame: number): Promise<PlacedFrame> => {
    const view = job.film.view(frame);
    const place = plan.format === "tif" ? figure.planOf(view).georeference : null;
    const drawn = figure.draw(job.renderer, view, options).then((frame) => ({ ...frame, place }));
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

async function writeFrames(job: Job, range: Range): Promise<void> {
  const { plan, options, progress } = job;
  const [first, last] = range;
  const advance = meter(progress, last - first + 1);
  const previews = plan.format === "gif" ? await drawPreviews(job, range) : [];
  const frames = drawAhead(job, range);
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

/** A GeoTIFF has no perspective, and by default nothing around the map. */
function asLayer(invocation: Invocation): Invocation {
  const { options } = invocation;
  return { ...invocation, options: { background: "transparent", ...options, ortho: true } };
}

/** Why a TIFF has no coordinates, if it has none. */
function placeNotes({ plan, figure, film }: Job, frame: number, placed: boolean): string[] {
  if (plan.format !== "tif" || figure.planOf(film.view(frame)).georeference) return [];
  const reason = placed ? "that needs --view top, without --look" : "the map has none";
  return [`The TIFF has no coordinates: ${reason}.`];
}

export async function render(typed: Invocation): Promise<void> {
  const plan = planRender(typed), layer = plan.format === "tif" && typed.options.view === "top";
  const invocation = layer ? asLayer(typed) : typed, { options } = invocation;
  const kind = plan.format === "tif" ? "pictureTiff" : plan.format;
  const checkNames = (frames: Range): Promise<void> =>
    refuseToOverwrite(invocation, "-o", plan.name.namesAtRisk(frames), kind);
  await checkNames(options.frames ?? [0, 0]);
  if (plan.format === "mp4") requireFfmpeg();
  if (options.background !== undefined) await backgroundOf(options.background);
  const renderer = new Renderer({ threads: options.threads ?? defaultThreads() });
  const progress = new ProgressLine();
  try {
    const [scene, { frameSize }] = await Promise.all([
      loadScene(invocation),
      openEncoder(plan, options),
    ]);
    const whole = buildWorld(scene.source);
    renderer.load(forStills(whole));
    const { world, options: explore } = await arrive(whole, scene.explore);
    const aspect = frameSize.width * (frameSize.pixelAspect ?? 1) / frameSize.height;
    const look = lookOf(explore, world.defaults.water);
    const figure = await Figure.open(options, {
      world,
      geo: scene.geo,
      size: frameSize,
      look,
      layer,
      pitch: explore.look?.pitch,
    });
    const film = openFilm(world, { ...explore, margins: figure.margins }, aspect);
    const job = { plan, options, renderer, film, figure, progress };
    const range: Range = options.frames ?? [0, plan.single ? 0 : (film.frames ?? 1) - 1];
    // Only now is the length of a tour or a path known.
    if (!options.frames && plan.name.numbered) await checkNames([1, range[1]]);
    onEndSignal((signal: EndSignal): void => {
      progress.clear();
      Deno.exit(statusOf(signal));
    });
    // Somebody watching learns of guesses in time to stop. In a log, a failure is all that is said.
    const notes = [
      ...scene.notes,
      ...world.notes,
      ...openingNotes(world, explore),
      ...placeNotes(job, range[0], scene.geo !== null),
    ];
    const watched = Deno.stderr.isTerminal();
    if (watched) notes.forEach(say);
    await writeFrames(job, range);
    progress.clear();
    [...watched ? [] : notes, ...renderer.notes, ...figure.notes, ...creditOf(world)].forEach(say);
  } finally {
    progress.clear();
    renderer.close();
  }
}
