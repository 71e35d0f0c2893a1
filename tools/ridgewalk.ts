// What `deno task install` installs. The commands that the program prints take their name from it.
import "../main.ts";
