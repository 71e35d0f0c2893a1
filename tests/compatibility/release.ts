// These tests hold the program to what release 1.0.0 (commit b38f4f2) offered. They use only what a
// user can reach, so they run against any checkout: RIDGEWALK_RELEASE=DIR names one, and the
// expected values are then written from what it does. Never write them from a later release.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { run } from "../cli/support.ts";
import { LOOPBACK_ONLY, ROOT } from "../support/needs.ts";

const RELEASE = Deno.env.get("RIDGEWALK_RELEASE");

export const RECORDING = RELEASE !== undefined;
export const CHECKOUT = resolve(RELEASE ?? ROOT);
export const PROGRAM = [Deno.execPath(), "run", "-q", ...LOOPBACK_ONLY, join(CHECKOUT, "main.ts")];

export const fixture = (...path) => join(import.meta.dirname, ...path);
export const load = (module) => import(pathToFileURL(join(CHECKOUT, module)).href);

/** Runs a command line, whose words hold no spaces. */
export const command = (line, folder = fixture("maps")) =>
  run([...PROGRAM, ...line.trim().split(/\s+/)], folder);

/** What the release gave where this checkout gives `actual`. */
export function expected(group, name, actual) {
  const file = fixture("expected", `${group}.json`);
  const values = JSON.parse(Deno.readTextFileSync(file));
  if (RECORDING) {
    values[name] = actual;
    Deno.writeTextFileSync(file, JSON.stringify(values, null, 2) + "\n");
  }
  if (!(name in values)) throw new Error(`${file} has nothing for "${name}".`);
  return values[name];
}
