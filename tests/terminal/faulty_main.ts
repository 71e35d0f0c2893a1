// The real program, which SIGUSR2 breaks in the way that FAULT names.
const workers = [];

globalThis.Worker = class extends Worker {
  constructor(url, options) {
    const source = `import ${JSON.stringify(String(url))};
      addEventListener("message", ({ data }) => {
        if (data === "crash") throw new Error("planted fault");
      });`;
    super(`data:text/javascript,${encodeURIComponent(source)}`, options);
    workers.push(this);
  }
};

const FAULTS = {
  worker: () => workers[0].postMessage("crash"),
  throw: () =>
    setTimeout(() => {
      throw new Error("planted fault");
    }),
  reject: () => void Promise.reject(new Error("planted fault")),
};
Deno.addSignalListener("SIGUSR2", FAULTS[Deno.env.get("FAULT")]);

await import("../../main.ts");
