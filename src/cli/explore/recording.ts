import type { CameraPath } from "../../explore/paths/path.ts";
import { formatPath } from "../../explore/paths/path_file.ts";
import { openOutput, type OutputFile } from "../../platform/output.ts";

const SAVE_EVERY_MS = 3000;

/** The file of --record. It is saved as the walk goes, so even a killed process leaves most of it. */
export class RecordingFile {
  readonly #name: string;
  #output: OutputFile | null;
  #saving: Promise<unknown> = Promise.resolve();
  #timer: ReturnType<typeof setInterval> | undefined;

  /** Fails now, before the walk, if the file can't be written. */
  static async open(name: string): Promise<RecordingFile> {
    return new RecordingFile(name, await openOutput(name));
  }

  private constructor(name: string, output: OutputFile) {
    this.#name = name;
    this.#output = output;
  }

  async #write(path: CameraPath): Promise<void> {
    const output = this.#output ?? await openOutput(this.#name);
    this.#output = null;
    await output.write(new TextEncoder().encode(formatPath(path)));
    await output.finish();
  }

  /** A failure here is met again, and reported, by `finish`. */
  keepSaving(current: () => CameraPath | null): void {
    const save = async (): Promise<void> => {
      const path = current();
      if (path) await this.#write(path).catch((): void => {});
    };
    this.#timer = setInterval((): unknown => this.#saving = this.#saving.then(save), SAVE_EVERY_MS);
  }

  async finish(path: CameraPath | null): Promise<void> {
    clearInterval(this.#timer);
    await this.#saving;
    if (path) await this.#write(path);
  }
}
