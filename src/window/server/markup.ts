// The page: a canvas that fills the window, with text laid over it.

const STYLE = `
  html, body { margin: 0; height: 100%; overflow: hidden; background: #10151c; color: #f2f5f8; }
  body { font: 14px/1.5 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
  canvas { position: fixed; inset: 0; width: 100%; height: 100%; cursor: crosshair; }
  [hidden], #status:empty { display: none !important; }
  #status, #help { position: fixed; margin: 0; white-space: pre; pointer-events: none; }
  #status { left: 0; bottom: 0; padding: 3px 10px; background: #10151cb8; contain: content; }
  #labels div {
    position: fixed; left: 0; top: 0; box-sizing: border-box; padding: 0 4px; pointer-events: none;
    font: 600 14px/17px system-ui, sans-serif; white-space: pre; border-left: 1px solid;
    text-shadow: 1px 1px 1px #0e131a, -1px 1px 1px #0e131a, 1px -1px 1px #0e131a, -1px -1px 1px #0e131a;
    will-change: transform;
  }
  #labels .flipped { padding-left: 0; border-left: 0; border-right: 1px solid; }
  #help {
    top: 50%; left: 50%; transform: translate(-50%, -50%); padding: 1.2em 1.8em;
    box-sizing: border-box; width: max-content; max-width: 100%; max-height: 100%; overflow: auto;
    font: inherit; font-size: clamp(12px, min(2vw, 2.5vh), 16px); pointer-events: auto;
    background: #10151cec; border-radius: 8px;
  }
  @media (max-height: 440px) { #help { line-height: 1.2; padding: 0.5em 1em; } }
  #help::first-line { font-weight: bold; color: #ffd98a; }
  #cover {
    position: fixed; inset: 0; display: grid; place-content: center; justify-items: center;
    gap: 12px; padding: 2em; font-size: 16px; background: #10151ce0;
  }
  progress { width: 18em; accent-color: #ffd98a; }
`;

function escaped(text: string): string {
  return text.replace(
    /[&<>"']/g,
    (character) => `&#${character.charCodeAt(0)};`,
  );
}

/** `modules` are fetched at once rather than import by import, which matters through a tunnel. */
export function pageMarkup(
  title: string,
  entry: string,
  modules: Iterable<string>,
): string {
  const preloads = [...modules].map((path) => `<link rel="modulepreload" href="${path}">`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<canvas id="picture" role="img" aria-label="The landscape"></canvas>
<div id="labels"></div>
<div id="status"></div>
<pre id="help" hidden></pre>
<div id="cover"><div id="message" role="status">Loading…</div><progress id="progress"></progress></div>
<script type="module" src="${entry}"></script>
${preloads.join("\n")}
</html>
`;
}
