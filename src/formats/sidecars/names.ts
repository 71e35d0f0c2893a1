/** Headers, projections, world files, masks, overviews, statistics, styles and read-me files. */
const SIDECAR =
  /\.(hdr|prj|qpj|xml|aux|msk|ovr|rrd|stx|clr|wld|[a-z]{2}w|(tiff?|png|jpe?g|bmp|bil|webp)w|j2w|tfwx|pgwx|jgwx|qml|lyr|dbf|cpg|sgrd|mgrd|html?|pdf|md|json|md5)$/i;

/** Whether a file of this name only describes a map, and so is never counted as one. */
export function isSidecar(name: string): boolean {
  return SIDECAR.test(name) && !/\.raw$/i.test(name);
}
