import process from "node:process";

/** The milliseconds of CPU time that all of this process's threads use while `work` is done. */
export async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}
