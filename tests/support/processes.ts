/** What Linux tells of a process, or "" if it has gone. Deno itself reads /proc only with -A. */
export function processStatus(pid: number | string): string {
  const { stdout } = new Deno.Command("/bin/cat", { args: [`/proc/${pid}/status`] }).outputSync();
  return new TextDecoder().decode(stdout);
}
