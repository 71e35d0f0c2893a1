import { head, type Source } from "../bytes/source.ts";

/** Far more than any header, projection or table of statistics needs. */
const LONGEST_TEXT = 16 << 20;

/** The text of the first of `names` that lies beside the source. */
export async function sidecarText(source: Source, names: string[]): Promise<string | null> {
  for (const name of names) {
    const sidecar = await source.sibling(name);
    if (sidecar) return (await import("../bytes/text.ts")).decodeText(head(sidecar, LONGEST_TEXT));
  }
  return null;
}
