/**
 * Runs `use` as if these variables were set, or unset where they are undefined. Test files run side
 * by side in one process, so the real environment, which they all share, must never be changed.
 */
export async function withEnv<T>(changes: Record<string, string | undefined>, use: () => T) {
  const { get, toObject } = Deno.env;
  const entries = Object.entries({ ...Deno.env.toObject(), ...changes })
    .filter(([, value]) => value !== undefined);
  Deno.env.get = (name) => new Map(entries).get(name);
  Deno.env.toObject = () => Object.fromEntries(entries) as Record<string, string>;
  try {
    return await use();
  } finally {
    Object.assign(Deno.env, { get, toObject });
  }
}
