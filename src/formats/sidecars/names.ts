/** Headers, projections, world files, masks, overviews, statistics, styles and read-me files. */
const SIDECAR =
  /\.(hdr|prj|qpj|xml|aux|msk|ovr|rrd|stx|clr|wld|[a-z]{2}w|(tiff?|png|jpe?g|bmp|bil|webp)w|j2w|tfwx|pgwx|jgwx|qml|lyr|dbf|cpg|sgrd|mgrd|html?|pdf|md|json|md5)$/i;

/** Whether a file of this name only describes a map, and so is never counted as one. */
export function isSidecar(name: string): boolean {
  return SIDECAR.test(name) && !/\.raw$/i.test(name);
}

/** Whether a file of this name, in a map's place, is an overlay. */
export function isOverlay(name: string): boolean {
  return /\.(gpx|kml|kmz|geojson)$/i.test(name);
}

/** What to look for among many files, in order: elevation files, then pictures, then anything. */
const PREFERRED = [
  /\.(hgt|tiff?|asc|dem|raw|r16|r32|bil|bsq|bip|flt|dt[012]|xyz|exr|img|nc|gpkg)(\.gz|\.zip)?$/i,
  /\.(png|bmp|pgm|jpe?g|webp)(\.gz)?$/i,
  /./,
];

/** The maps among the files of a folder or a zip, without sidecars, previews and overlays. */
export function mapsAmong(paths: readonly string[]): string[] {
  const candidates = paths.filter((path: string): boolean => !isSidecar(path) && !isOverlay(path));
  for (const pattern of PREFERRED) {
    const maps = candidates.filter((path: string): boolean => pattern.test(path));
    if (maps.length > 0) return maps;
  }
  return [];
}
