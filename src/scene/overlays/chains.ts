// A map's paths and rivers come cut at every junction. From afar each piece is a pixel or two, and
// costs as much to draw as a long one, so pieces that meet end to end are drawn as one line.

/** A line's columns and rows. */
type Part = readonly number[];

/** The same ground in fewer lines. None is extended beyond `span` columns from where it was begun. */
export function chained(parts: readonly Part[], span: number): Part[] {
  const startOf = (part: Part): string => `${part[0]},${part[1]}`;
  const endOf = (part: Part): string => `${part.at(-2)},${part.at(-1)}`;
  const meeting = new Map<string, Part[]>(), unused = new Set(parts);
  for (const part of parts) {
    for (const place of [startOf(part), endOf(part)]) {
      if (!meeting.get(place)?.push(part)) meeting.set(place, [part]);
    }
  }

  function extend(line: number[], origin: number): number[] {
    for (let waiting = meeting.get(endOf(line))!; waiting.length > 0;) {
      const part = waiting.pop()!;
      if (part.some((col, at) => at % 2 === 0 && Math.abs(col - origin) > span)) continue;
      if (!unused.delete(part)) continue;
      const onward = startOf(part) === endOf(line) ? part : reversed(part);
      for (let at = 2; at < onward.length; at++) line.push(onward[at]);
      waiting = meeting.get(endOf(line))!;
    }
    return line;
  }

  const lines: Part[] = [];
  for (const part of unused) {
    unused.delete(part);
    lines.push(extend(reversed(extend(reversed(part), part[0])), part[0]));
  }
  return lines;
}

function reversed(part: Part): number[] {
  return part.map((_, at) => part[part.length - 1 - at ^ 1]);
}
