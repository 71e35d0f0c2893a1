// Browsers without Playwright: a page that posts what it found to /report, and Firefox driven
// through its own WebDriver BiDi socket.
import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { until } from "../terminal/until.ts";
import { withFolder } from "./folder.ts";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png" };

/** These let a page have shared memory, and so threads. */
const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

const FIREFOX_OFF = `
  app.normandy.enabled app.update.enabled browser.newtabpage.enabled browser.region.update.enabled
  browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled
  datareporting.policy.dataSubmissionEnabled dom.push.connection.enabled extensions.update.enabled
  media.gmp-manager.updateEnabled network.captive-portal-service.enabled
  network.connectivity-service.enabled network.proxy.allow_bypass network.proxy.failover_direct
  toolkit.telemetry.enabled`.trim().split(/\s+/);

/** Each gives a command that sends whatever is not for loopback to the proxy at `port`. */
const COMMANDS = {
  firefox(profile: string, port: number) {
    const prefs = Object.entries({
      ...Object.fromEntries(FIREFOX_OFF.map((name) => [name, false])),
      "network.dns.disablePrefetch": true,
      "network.trr.mode": 5,
      "network.proxy.type": 1,
      "network.proxy.socks": "127.0.0.1",
      "network.proxy.socks_port": port,
      "network.proxy.socks_remote_dns": true,
      "network.proxy.socks5_remote_dns": true,
    }).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
    Deno.writeTextFileSync(join(profile, "user.js"), prefs.join(""));
    return ["firefox-esr", "--headless", "--no-remote", "--profile", profile];
  },
  chromium: (profile: string, port: number) => [
    ...["chromium", "--headless", "--no-first-run", `--user-data-dir=${profile}`],
    `--proxy-server=socks5://127.0.0.1:${port}`,
    ...["gpu", "quic", "background-networking", "component-update", "sync"]
      .map((feature) => `--disable-${feature}`),
    ...Deno.uid() === 0 ? ["--no-sandbox"] : [],
  ],
};

/** Serves `folder` as any static host would. `body` gets its address, and what is posted to /report. */
export async function withStaticHost(folder: string, isolated: boolean, body) {
  const { promise, resolve } = Promise.withResolvers();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url), path = join(folder, pathname);
    if (pathname === "/report") resolve(await request.json());
    if (!existsSync(path)) return new Response(null, { status: 404 });
    const headers = { ...isolated && ISOLATED, "content-type": TYPES[extname(path)] };
    return new Response(await Deno.readFile(path), { headers });
  });
  try {
    return await body(`http://127.0.0.1:${server.addr.port}/`, promise);
  } finally {
    await server.shutdown();
  }
}

/** Runs a browser with a new profile, whose folder `body` gets, for as long as `body` takes. */
async function withBrowser(browser: keyof typeof COMMANDS, words: string[], body) {
  const proxy = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const refusing = (async () => {
    for await (const connection of proxy) connection.close();
  })();
  const { promise: late, resolve } = Promise.withResolvers();
  const patience = setTimeout(() => resolve(new Error(`${browser} took too long`)), 240_000);
  try {
    return await withFolder(async (profile) => {
      const [program, ...flags] = COMMANDS[browser](profile, proxy.addr.port);
      const args = [...flags, ...words], io = { stdin: "null", stdout: "piped", stderr: "piped" };
      // Its output closes only when all its processes have ended, and left the profile alone.
      const child = new Deno.Command(program, { args, env: { HOME: profile }, ...io }).spawn();
      const ended = child.output();
      const early = ended.then(({ stderr }) => new Error(new TextDecoder().decode(stderr)));
      const outcome = await Promise.race([body(profile).catch((error) => error), early, late]);
      await Promise.try(() => child.kill()).catch(() => {});
      await ended;
      if (outcome instanceof Error) throw outcome;
      return outcome;
    });
  } finally {
    clearTimeout(patience);
    proxy.close();
    await refusing;
  }
}

/** Opens a page of `folder`, and resolves to the JSON that it posts. */
export function reportOf(browser: keyof typeof COMMANDS, folder, page, isolated = true) {
  return withStaticHost(
    folder,
    isolated,
    (home, report) => withBrowser(browser, [home + page], () => report),
  );
}

/** Gives `body` a function that sends a BiDi command to Firefox's one tab, and resolves to its result. */
export function withFirefox(body) {
  return withBrowser("firefox", ["--remote-debugging-port", "0"], async (profile) => {
    const file = join(profile, "WebDriverBiDiServer.json");
    const text = await until(() => existsSync(file) && Deno.readTextFileSync(file), () => file);
    const socket = new WebSocket(`ws://127.0.0.1:${JSON.parse(text).ws_port}/session`);
    const waiting = [];
    socket.onmessage = ({ data }) => waiting[JSON.parse(data).id]?.(JSON.parse(data));
    await new Promise((resolve) => socket.onopen = resolve);
    async function send(method, params) {
      socket.send(JSON.stringify({ id: waiting.length, method, params }));
      const { result, error, message } = await new Promise((resolve) => waiting.push(resolve));
      if (error) throw new Error(`${method}: ${message}`);
      return result;
    }
    try {
      await send("session.new", { capabilities: {} });
      const { context } = await send("browsingContext.create", { type: "tab" });
      await body((method, params) => send(method, { context, target: { context }, ...params }));
    } finally {
      socket.close();
    }
  });
}
