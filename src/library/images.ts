// Pictures to and from files. The assertions use this, so it must load on Node 20.

import { fileURLToPath } from "node:url";
import type { Image } from "../core/grid.ts";
import { withRaster } from "../formats/open.ts";
import { readPicture } from "../formats/picture.ts";
import * as png from "../formats/write/png.ts";
import { type Georeference, resized } from "../geo/georeference.ts";
import { checkImage, MAX_SIDE } from "../raster/gl/framebuffer.ts";

/** Where the pictures that were read lie, for when one is draped. */
export const imagePlaces: WeakMap<Image, Georeference | undefined> = new WeakMap();

/** Reads a PNG, BMP, JPEG, WebP or TIFF picture as 8-bit RGBA. Rejects with an `InputError`. */
export async function loadImage(file: string | URL): Promise<Image<ArrayBuffer>> {
  return await withRaster(pathOf(file), "picture", async (raster): Promise<Image<ArrayBuffer>> => {
    const image = await readPicture(raster, MAX_SIDE), { geo } = raster;
    imagePlaces.set(image, geo && resized(geo, image.width, image.height));
    return image as Image<ArrayBuffer>;
  });
}

/** The bytes of a PNG file that holds an image exactly. The image may be drawn into again at once. */
export async function encodePng(image: Image): Promise<Uint8Array<ArrayBuffer>> {
  checkImage(image);
  return new Uint8Array(await png.encodePng(copyOf(image)));
}

export function copyOf({ width, height, data }: Image): Image<ArrayBuffer> {
  return { width, height, data: new Uint8Array(data) };
}

export function pathOf(file: string | URL): string {
  // A test in a simulated page may have a URL of that page's class, which Node doesn't know.
  return typeof file !== "string" || file.startsWith("file:") ? fileURLToPath(String(file)) : file;
}
