// Starts other programs: a browser, a sound player.

/**
 * Starts a program from the PATH, silenced, or returns null if it is missing or not allowed. Deno
 * refuses a narrow `--allow-run` while the loader's variables are set, so they are left out.
 */
export function startProgram(name: string, options: Deno.CommandOptions): Deno.ChildProcess | null {
  try {
    const inherited = Object.entries(Deno.env.toObject()).filter(([key]) => !/^(DY)?LD_/.test(key));
    return new Deno.Command(name, {
      stdin: "null",
      stdout: "null",
      stderr: "null",
      ...options,
      clearEnv: true,
      env: { ...Object.fromEntries(inherited), ...options.env },
    }).spawn();
  } catch {
    return null;
  }
}
