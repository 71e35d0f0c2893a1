// Ends the program on a Deno that is too old for it. This imports nothing and is written for any
// Deno, since it must run where the rest may not even load.

const MAJOR = 2, MINOR = 8;
const [major, minor] = Deno.version.deno.split(".").map(Number);

if (major < MAJOR || major === MAJOR && minor < MINOR) {
  console.error(
    `ridgewalk: needs Deno ${MAJOR}.${MINOR}.0 or later, and this is ${Deno.version.deno}. ` +
      "Run `deno upgrade`, or write `npx -y deno@2.9.6` for `deno`.",
  );
  Deno.exit(1);
}
