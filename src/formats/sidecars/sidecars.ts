import { printable } from "../../core/text.ts";
import { type Affine, fromCentres } from "../../geo/georeference.ts";
import type { Metadata } from "../bytes/raster.ts";
import { type Source, withExtension } from "../bytes/source.ts";
import { parseNumber } from "../bytes/text_numbers.ts";
import { sidecarText } from "./text.ts";

/** What the files beside a map say of it. */
export interface Sidecars {
  /** From its .aux.xml file. */
  readonly aux: Metadata;
  /** From its world file. */
  readonly world?: Affine;
}

/** Each fact from the first of `layers` that states it. */
export function firstStated(...layers: Metadata[]): Metadata {
  const stated = layers.toReversed().flatMap((layer: Metadata) => Object.entries(layer));
  return Object.fromEntries(stated.filter(([, value]): boolean => value !== undefined));
}

/** The world file of a.png is a.pgw, a.pngw or a.wld. */
async function readWorldFile(source: Source, notes: string[]): Promise<Affine | undefined> {
  const own = /\.(\w{2,})$/.exec(source.name)?.[1].toLowerCase();
  const extensions = own ? [`${own[0]}${own.at(-1)}w`, `${own}w`, "wld"] : ["wld"];
  for (const name of extensions.map((extension: string) => withExtension(source.name, extension))) {
    // A RAW file would be taken for the world file of a .rna or the like.
    const text = /\.raw$/.test(name) ? null : await sidecarText(source, [name]);
    if (text === null) continue;
    const numbers = text.replaceAll("\x1a", "").trim().split(/\s+/, 6)
      .map((word: string): number => parseNumber(word) ?? NaN);
    const [dx, ry, rx, dy, x, y] = numbers;
    if (numbers.length === 6 && numbers.every(Number.isFinite)) {
      return fromCentres([x, dx, rx, y, ry, dy]);
    }
    notes.push(`${printable(name)} doesn't hold six numbers, and is ignored.`);
  }
  return undefined;
}

/** `band` counts from 0. */
export async function readSidecars(
  source: Source,
  band: number,
  notes: string[],
): Promise<Sidecars> {
  const xml = await sidecarText(source, [`${source.name}.aux.xml`]);
  return {
    aux: xml === null ? {} : await (await import("./aux_xml.ts")).readAuxXml(xml, band, notes),
    world: await readWorldFile(source, notes),
  };
}
