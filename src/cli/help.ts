import { wrapText } from "../core/text.ts";
import { type CommandName, type Group, GROUPS } from "../options/option.ts";
import { commandsOf, defaultOf, type Flag, groupedFlags, synopsisOf } from "../options/table.ts";

const WIDTH = 80;
const FLAG_WIDTH = 26;

const INTRODUCTIONS: Record<CommandName, string> = {
  explore: `Walk through a heightmap, an elevation model or a place, with no GPU.

Usage:
  ridgewalk [MAP...] [options]                  explore; ? lists the keys
  ridgewalk render [MAP...] -o FILE [options]   write pictures and films
  ridgewalk info MAP... [--json] [--at PLACE]   say what a map holds
  ridgewalk profile MAP... --route FILE         measure heights along a track
  ridgewalk export MAP... -o FILE               write a mesh, heightmap or page

MAP is a heightmap or an elevation model, a folder of tiles, a tile set's URL,
or earth, which is fetched as you go. With none, it is the built-in valley.
PLACE is geo:LAT,LON, xy:X,Y, cell:COL,ROW, or a name in an overlay.

Examples:
  ridgewalk --winter --window
  ridgewalk --goto 46.56,7.96 --view walk
  ridgewalk island.png --heights 0,400 --cell-size 5 --water 60 --watch
  ridgewalk N46E007.hgt --overlay peaks.geojson --goto Eiger --view walk`,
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
  ridgewalk info MAP... [--json] [--at PLACE]... [options]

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
  export: `Write a map, or a part of it, for other programs.

Usage:
  ridgewalk export [MAP...] -o FILE [options]

FILE ends in:
  .glb .obj        a mesh in ground units, Y up, with the colours as a texture
  .stl             a solid to print
  .tif .png .r16   heights, as a float GeoTIFF or in 16 bits
  .html            one file that explores the map in a browser, offline

Examples:
  ridgewalk export dem.tif -o dem.glb --max-error 2
  ridgewalk export dem.tif -o print.stl --width-mm 180 --exaggerate 1.5
  ridgewalk export dem.tif hike.gpx -o hike.html
  ridgewalk export --goto 46.56,7.96 --radius 4000 --resize 1009x1009 -o map.png`,
};

/** The keys of the options that each command's help opens with. */
const COMMON: Record<CommandName, string> = {
  explore: "window view goto heights cellSize water overlay drape palette watch",
  render: "output size view goto heights cellSize palette time quality tour frames",
  info: "at json",
  profile: "route via output json",
  export: "output crop goto radius maxError widthMm resize layer exaggerate palette drape",
};

function entry(flag: string, text: string): string {
  const indent = "\n" + " ".repeat(FLAG_WIDTH + 4);
  const lines = wrapText(text, WIDTH - FLAG_WIDTH - 4).join(indent);
  return `  ${flag.length > FLAG_WIDTH ? flag + indent : flag.padEnd(FLAG_WIDTH + 2)}${lines}`;
}

function section([title, flags]: [string, Flag[]]): string {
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

/** The common options described, and the others by name. */
function summary(command: CommandName, groups: [Group, Flag[]][]): string[] {
  const flags = groups.flatMap(([, flags]) => flags), keys = COMMON[command].split(" ");
  const common = keys.flatMap((key) => flags.filter((flag) => flag.key === key));
  const names = groups.flatMap(([title, flags]): string[] => {
    const others = flags.filter((flag) => !common.includes(flag)).map(({ name }) => name);
    if (others.length === 0) return [];
    return ["  " + wrapText(`${title}: ${others.join(" ")}`, WIDTH - 4).join("\n    ")];
  });
  const lead = command === "explore" ? "ridgewalk" : `ridgewalk ${command}`;
  return [
    section(["Common options", common]),
    [`Other options, which \`${lead} --help all\` describes:`, ...names].join("\n"),
  ];
}

/** With `all`, the program's help describes every option, and a command's those that it takes. */
export function helpText(command: CommandName, all: boolean): string {
  const groups = all && command === "explore" ? groupedFlags() : groupsOf(command);
  const general = `General:\n${entry("-h, --help [all]", "print the common options, or all")}\n` +
    entry("-V, --version", "print the version");
  return [
    INTRODUCTIONS[command],
    ...all ? [...groups.map(section), general] : summary(command, groups),
    "Exit status: 0 done, 1 bad file or failure, 2 bad usage.\n",
  ].join("\n\n");
}
