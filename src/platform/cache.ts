// Downloads and derived tiles on disk. Nothing here is ever needed: any failure reads as a miss.
//
// An entry is one file, named by its key's hash and put in place by a rename, so that neither a
// kill nor another program can leave half of one. A checksum catches the rest.
import { Buffer } from "node:buffer";
import { createHash, randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { isGranted, readEnv } from "./permissions.ts";
import { SYSTEM, type System } from "./system.ts";

export interface CacheEntry {
  readonly bytes: Uint8Array;
  /** Milliseconds since it was written. */
  readonly age: number;
}

const CAPACITY = 2e9;
/** Entries go in a folder of their own, since `--cache` may name one that holds other things. */
const SUBFOLDER = "ridgewalk-cache-1";
/** Only files named like this are ever deleted. The suffix marks one that is being written. */
const ENTRY_NAME = /^[0-9a-f]{40}(\.[0-9a-f]{12})?$/;
/** A checksum of all that follows it, then the time of writing. */
const HEADER_BYTES = 12;
const DISK_BLOCK = 4096;
/** The folder is swept each time this share of its capacity has been added. */
const SWEEP_SHARE = 0.05;
const ABANDONED_MS = 60_000;

/** The system's place for this user's caches, if the environment tells. */
export function defaultCacheFolder(
  system: System = SYSTEM,
  env: (name: string) => string | undefined = readEnv,
): string | null {
  const under = (variable: string, ...parts: string[]): string | null => {
    const base = env(variable);
    return base ? join(base, ...parts, "ridgewalk") : null;
  };
  const usual = system === "windows"
    ? under("LOCALAPPDATA")
    : under("HOME", system === "macos" ? "Library/Caches" : ".cache");
  return under("XDG_CACHE_HOME") ?? usual;
}

function attempt<T>(action: () => T): T | null {
  try {
    return action();
  } catch {
    return null;
  }
}

export class DiskCache {
  readonly #root: string | null;
  readonly #capacity: number;
  #failure: string | null = null;

  /** With no folder, or no permission for it, nothing is kept. */
  constructor(folder: string | null, capacity: number = CAPACITY) {
    const allowed = folder !== null && isGranted({ name: "read", path: folder }) &&
      isGranted({ name: "write", path: folder });
    this.#root = allowed ? join(folder, SUBFOLDER) : null;
    this.#capacity = capacity;
  }

  /** Why the last entry could not be kept, if it couldn't. */
  get failure(): string | null {
    return this.#failure;
  }

  read(key: string): CacheEntry | null {
    const path = this.#pathOf(key), file = path && attempt(() => fs.readFileSync(path));
    if (!path || !file) return null;
    if (file.length < HEADER_BYTES || file.readUInt32LE(0) !== crc32(file.subarray(4))) {
      this.delete(key);
      return null;
    }
    // The time of the last use decides what goes first.
    attempt(() => fs.utimesSync(path, new Date(), new Date()));
    const bytes = new Uint8Array(file.subarray(HEADER_BYTES));
    return { bytes, age: Date.now() - file.readDoubleLE(4) };
  }

  write(key: string, bytes: Uint8Array): void {
    const path = this.#pathOf(key);
    this.#failure = path ? null : "there is no folder that may be written";
    if (!path || bytes.length > this.#capacity * SWEEP_SHARE) return;
    const file = Buffer.concat([new Uint8Array(HEADER_BYTES), bytes]);
    file.writeDoubleLE(Date.now(), 4);
    file.writeUInt32LE(crc32(file.subarray(4)), 0);
    const partial = `${path}.${randomBytes(6).toString("hex")}`;
    try {
      fs.mkdirSync(join(path, ".."), { recursive: true });
      this.#account(file.length);
      fs.writeFileSync(partial, file);
      fs.renameSync(partial, path);
    } catch (error) {
      this.#failure = (error as Error).message.replace(/[,:] \w+ '.*$/s, "");
      attempt(() => fs.unlinkSync(partial));
    }
  }

  delete(key: string): void {
    const path = this.#pathOf(key);
    if (path) attempt(() => fs.unlinkSync(path));
  }

  #pathOf(key: string): string | null {
    const hash = createHash("sha256").update(key).digest("hex").slice(0, 40);
    return this.#root && join(this.#root, hash.slice(0, 2), hash);
  }

  /**
   * Every program appends to one ledger a byte for each block that it adds. So all know when a
   * sweep is due, and none has to list the folder when it starts.
   */
  #account(bytes: number): void {
    const ledger = join(this.#root!, "added");
    fs.appendFileSync(ledger, new Uint8Array(Math.ceil(bytes / DISK_BLOCK)));
    if (fs.statSync(ledger).size * DISK_BLOCK < this.#capacity * SWEEP_SHARE) return;
    fs.truncateSync(ledger);
    this.#sweep();
  }

  /** Deletes the least recently used, leaving room for all that can come before the next sweep. */
  #sweep(): void {
    const entries: { path: string; size: number; used: number }[] = [];
    for (const shard of fs.readdirSync(this.#root!, { withFileTypes: true })) {
      if (!shard.isDirectory() || !/^[0-9a-f]{2}$/.test(shard.name)) continue;
      const folder = join(this.#root!, shard.name);
      for (const name of fs.readdirSync(folder)) {
        const path = join(folder, name);
        const status = ENTRY_NAME.test(name) && attempt(() => fs.lstatSync(path));
        if (!status) continue;
        const size = Math.ceil(status.size / DISK_BLOCK) * DISK_BLOCK, used = status.mtimeMs;
        if (!name.includes(".")) entries.push({ path, size, used });
        else if (Date.now() - used > ABANDONED_MS) attempt(() => fs.unlinkSync(path));
      }
    }
    let room = this.#capacity * (1 - 2 * SWEEP_SHARE);
    for (const { path, size } of entries.sort((a, b): number => b.used - a.used)) {
      if ((room -= size) < 0) attempt(() => fs.unlinkSync(path));
    }
  }
}
