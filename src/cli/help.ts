import { wrapText } from "../core/text.ts";
import { type CommandName, type Group, GROUPS } from "../options/option.ts";
import { commandsOf, defaultOf, type Flag, groupedFlags, synopsisOf } from "../options/table.ts";

const WIDTH = 80;
const FLAG_WIDTH = 26;

const INTRODUCTIONS: Record<CommandName, string> = {
  explore: `Walk through a heightmap or an elevation model, in a terminal or a window.

Usage:
  ridgewalk [MAP...] [options]              explore; no MAP: the built-in valley
  ridgewalk [MAP...] --window [options]     explore in a browser window
  ridgewalk render [MAP...] -o FILE [options]        write pictures and films
  ridgewalk info MAP... [--json] [--at COL,ROW]...   say what a map holds
  ridgewalk profile MAP... --route FILE              heights along a track

MAP is a PNG, BMP, JPEG, WebP, PGM, GeoTIFF, SRTM .hgt, ESRI ASCII grid,
USGS DEM or RAW file, which may be inside a .gz or .zip.
Several files, a folder, a zip or a .vrt are one mosaic. A {z}/{x}/{y} template,
TileJSON, .pmtiles or COG may be on disk or at a URL. The MAP earth is the
world, fetched as you go; --goto or a GPX, KML or GeoJSON with no MAP means it.
While exploring, arrows move, A and D turn, ? lists the keys and Esc quits.

Examples:
  ridgewalk
  ridgewalk --winter --window
  ridgewalk --goto 46.56,7.96 --view walk
  ridgewalk island.png --heights 0,400 --cell-size 5 --water 60 --watch
  ridgewalk N46E007.hgt --goto 46.56,7.96 --view fly
  ridgewalk N46E007.hgt --overlay peaks.geojson --goto Eiger --view walk
  ridgewalk render dem.tif -o dem.png --time 17:30
  ridgewalk info dem.tif`,
  render: `Write frames. Needs no terminal and no display.

Usage:
  ridgewalk render [MAP...] -o FILE [options]

Examples:
  ridgewalk render -o valley.png
  ridgewalk render dem.tif -o dem.png --size 3840x2160 --samples 2
  ridgewalk render map.png -o depth.pfm --pass depth --camera 64,90,300,0,-30
  ridgewalk render --tour --frames 0-99 -o out/%04d.png
  ridgewalk render --tour --size 480x270 -o tour.gif
  ridgewalk render dem.tif --route hike.gpx --duration 20 -o hike.mp4`,
  info: `Say what a map file holds.

Usage:
  ridgewalk info MAP... [--json] [--at COL,ROW]... [options]

Examples:
  ridgewalk info dem.tif
  ridgewalk info N46E007.hgt --json --at 0,0 --at 600,600`,
  profile: `Measure the ground along a track: a chart and totals, a table, or JSON.

Usage:
  ridgewalk profile MAP... --route FILE [-o FILE.csv] [--json]
  ridgewalk profile MAP... --via PLACE --via PLACE... [-o FILE.csv] [--json]

Examples:
  ridgewalk profile N46E007.hgt --route hike.gpx
  ridgewalk profile dem.tif --via 46.56,7.96 --via 46.58,8.01 -o line.csv`,
};

function entry(flag: string, text: string): string {
  const indent = "\n" + " ".repeat(FLAG_WIDTH + 4);
  const lines = wrapText(text, WIDTH - FLAG_WIDTH - 4).join(indent);
  return `  ${flag.length > FLAG_WIDTH ? flag + indent : flag.padEnd(FLAG_WIDTH + 2)}${lines}`;
}

function section([title, flags]: [Group, Flag[]]): string {
  const entries = flags.map((flag: Flag): string => {
    const otherwise = defaultOf(flag);
    return entry(synopsisOf(flag), otherwise ? `${flag.help} (default: ${otherwise})` : flag.help);
  });
  return [`${title}:`, ...entries].join("\n");
}

/** The flags that a command takes, its own first. */
function groupsOf(command: CommandName): [Group, Flag[]][] {
  const isTaken = ({ option }: Flag): boolean => commandsOf(option).includes(command);
  return groupedFlags()
    .map(([title, flags]): [Group, Flag[]] => [title, flags.filter(isTaken)])
    .filter(([, flags]) => flags.length > 0)
    .sort(([a], [b]) => GROUPS[a].length - GROUPS[b].length);
}

/** The program's help has every option; a command's has those it takes, its own first. */
export function helpText(command: CommandName): string {
  const groups = command === "explore" ? groupedFlags() : groupsOf(command);
  return [
    INTRODUCTIONS[command],
    ...groups.map(section),
    `General:\n${entry("-h, --help", "print this help")}\n` +
    entry("-V, --version", "print the version"),
    "Exit status: 0 done, 1 bad file or failure, 2 bad usage.\n",
  ].join("\n\n");
}
