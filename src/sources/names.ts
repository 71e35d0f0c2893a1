// What a MAP on the command line stands for. This is loaded at every start, so it imports little.
import { statSync } from "node:fs";
import { UsageError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import { readEnv } from "../platform/permissions.ts";

export const EARTH = "earth";
export const DEFAULT_EARTH = "https://tiles.mapterhorn.com/{z}/{x}/{y}.webp";

export function isUrl(name: string): boolean {
  return /^https?:\/\//i.test(name);
}

export function isTemplate(name: string): boolean {
  return name.includes("{z}") && name.includes("{x}") && /\{-?y\}/.test(name);
}

/** The folder in which a template starts, with its final slash, and the rest of it. */
export function splitTemplate(template: string): [string, string] {
  const fixed = template.slice(0, template.search(/\{(z|x|-?y)\}/)).replace(/[^\\/]*$/, "");
  return [fixed, template.slice(fixed.length)];
}

export function isVrt(name: string): boolean {
  return /\.vrt$/i.test(name);
}

export function isPmtiles(name: string): boolean {
  return /\.pmtiles$/i.test(name);
}

export function isTileJson(name: string): boolean {
  return /\.(tile)?json$/i.test(name);
}

/** What is at a path; null if there is nothing, or it can't be seen. */
export function kindAt(path: string): "folder" | "file" | null {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return null;
  }
}

/** Whether a name is that of one raster on disk, or of nothing: not of a set, a list or a server. */
export function isOneFile(name: string): boolean {
  if (isUrl(name) || isVrt(name) || isPmtiles(name) || isTileJson(name)) return false;
  const kind = kindAt(name);
  return kind === null ? !isTemplate(name) : kind === "file";
}

/** `earth` replaced by the tile set that it stands for, unless there is a file of that name. */
export function resolveEarth(name: string, earth: string | undefined): string {
  if (name !== EARTH || kindAt(name)) return name;
  return earth ?? (readEnv("RIDGEWALK_EARTH") || DEFAULT_EARTH);
}

/** The name of the one raster on disk that `maps` name; null if they name anything else. */
export function oneFileOf(maps: readonly string[], earth: string | undefined): string | null {
  const name = maps.length === 1 ? resolveEarth(maps[0], earth) : null;
  return name !== null && isOneFile(name) ? name : null;
}

/** A URL's host, with its port if it names one: the word that `--allow-net` takes. */
export function hostOf(url: string): string {
  const { host } = URL.parse(url) ?? {};
  if (host && !/[{}]/.test(host)) return host;
  throw new UsageError(
    `${printable(url)} has no valid host. Write one out in full, with nothing in braces.`,
  );
}

/** Every host that opening these maps will contact. */
export function hostsOf(maps: readonly string[], earth: string | undefined): string[] {
  const urls = maps.map((name: string): string => resolveEarth(name, earth)).filter(isUrl);
  return [...new Set(urls.map(hostOf))];
}
