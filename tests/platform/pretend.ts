// Makes this Deno behave as it is documented to on the system that PRETEND names: "windows" or
// "darwin". Give it to --preload. Programs are still found on the PATH, so tests put stand-ins there.
const os = Deno.env.get("PRETEND");
Object.defineProperty(Deno, "build", { value: { ...Deno.build, os } });

if (os === "windows") {
  const { addSignalListener, Command, stdin } = Deno, read = stdin.read.bind(stdin);
  // Only these come from a console. SIGBREAK, which Linux lacks, is sent as SIGUSR2.
  Deno.addSignalListener = (signal, listener) => {
    if (!["SIGINT", "SIGBREAK", "SIGWINCH"].includes(signal)) {
      throw new TypeError(`Windows has no ${signal}`);
    }
    addSignalListener(signal === "SIGBREAK" ? "SIGUSR2" : signal, listener);
  };
  Deno.removeSignalListener = () => {};
  Deno.kill = () => {
    throw new TypeError("Windows has no job control");
  };
  // The console is read as a file: Ctrl-Z is its end, and what its code page lacks is "?".
  stdin.read = async (buffer) => {
    const count = await read(buffer);
    buffer.set(buffer.map((byte) => byte < 128 ? byte : 63));
    return buffer[0] === 26 ? null : count;
  };
  // A PowerShell without a console exits 0, having done nothing.
  Deno.Command = class extends Command {
    constructor(name, options) {
      super(name === "powershell" && options.detached ? "/bin/true" : name, options);
    }
  };
}
