// Writes docs/options.md from the table of options: deno task options
import { type CommandName, type Group, GROUPS } from "../src/options/option.ts";
import { defaultOf, type Flag, groupedFlags, synopsisOf } from "../src/options/table.ts";

const INTRODUCTION = `# Commands and options

<!-- Made by \`deno task options\` from src/options/table.ts. -->

\`\`\`
ridgewalk [MAP...] [options]                 explore in the terminal; no MAP: the built-in valley
ridgewalk [MAP...] --window [options]        explore in a browser window
ridgewalk render [MAP...] -o FILE [options]  write frames; needs no terminal and no display
ridgewalk info MAP... [--json] [--at PLACE]...
ridgewalk profile MAP... --route FILE | --via PLACE --via PLACE...
ridgewalk export [MAP...] -o FILE [options]  write a mesh, a heightmap or a web page
ridgewalk [COMMAND] --help [all]
ridgewalk --version
\`\`\`

In a clone, \`ridgewalk\` is \`deno task start\` or \`deno run -A main.ts\`; see [Installing](install.md).

- Paths are relative to where you stand. A map named like a command is \`./render\`.
- Options may stand anywhere, as \`--water -20\` or \`--water=-20\`. Of a repeated option the last counts.
- Stdout carries only the result. Notices, progress and errors go to stderr; an error is one or two lines.
- The built-in valley and cave bring their own heights, cell size, water level and starting place. Any option overrides them, and under \`--heights\` the shore stays where it is.
- On quitting, the notices are repeated, and a \`render\` command that draws the last view is printed.

| Exit status | Meaning |
| --- | --- |
| 0 | Done; also quitting with Ctrl-C, and a reader closing the pipe |
| 1 | A bad file, or a failure |
| 2 | Bad usage |
| 128 + N | Ended by signal N |

## Coordinates

Row 0 is north and column 0 is west. COL and ROW count the file's cells, even when it is cropped or reduced, and samples stand at whole numbers. A camera may stand outside the map. Ground distance is cells × cell size. Heights, ALT and the water level are in the file's units, or in those of \`--heights\`.
`;

const USES: Record<CommandName, string> = {
  explore: "exploring",
  render: "`render`",
  info: "`info`",
  profile: "`profile`",
  export: "`export`",
};

function section([title, flags]: [Group, Flag[]]): string {
  const rows = flags.map((flag: Flag): string[] => {
    const prose = flag.help.replace(/--[a-z-]+/g, "`$&`");
    return [
      `\`${synopsisOf(flag)}\``,
      prose,
      flag.option.takes?.[1].expected ?? "",
      defaultOf(flag),
    ];
  });
  const table = [["Option", "Meaning", "Accepts", "Default"], Array(4).fill("---"), ...rows].map(
    (cells: string[]): string =>
      `| ${cells.map((cell: string): string => cell.replaceAll("|", "\\|")).join(" | ")} |`,
  );
  const uses = new Intl.ListFormat("en-GB").format(
    GROUPS[title].map((name: CommandName): string => USES[name]),
  );
  return `## ${title}\n\nFor ${uses}.\n\n${table.join("\n")}\n`;
}

/** The page, before `deno fmt` lines up its tables. */
export const OPTIONS_PAGE: string = [INTRODUCTION, ...groupedFlags().map(section)].join("\n");

if (import.meta.main) {
  Deno.writeTextFileSync(new URL("../docs/options.md", import.meta.url), OPTIONS_PAGE);
}
