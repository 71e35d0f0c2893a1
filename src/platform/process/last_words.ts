import { startProgram } from "../programs/programs.ts";

/**
 * Has `text` written to stdout if this process dies with no chance to do so itself, as when memory
 * runs out. `tail` keeps what it is given until its input ends. Returns how to call it off.
 */
export function leaveLastWords(text: string): () => void {
  const child = startProgram("tail", { stdin: "piped", stdout: "inherit", detached: true });
  child?.stdin.getWriter().write(new TextEncoder().encode(text)).catch(() => {});
  return (): void => {
    try {
      child?.kill("SIGKILL");
    } catch {
      // Somebody else has ended it.
    }
  };
}
