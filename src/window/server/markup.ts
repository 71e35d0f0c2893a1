// The page: a canvas that fills the window. Its script lays the rest over it.

const STYLE = `
  html, body { margin: 0; height: 100%; overflow: hidden; background: #10151c; color: #f2f5f8; }
  canvas { position: fixed; inset: 0; width: 100%; height: 100%; cursor: crosshair; outline: 0; }
`;

function escaped(text: string): string {
  return text.replace(
    /[&<>"']/g,
    (character) => `&#${character.charCodeAt(0)};`,
  );
}

/** `title` is text, and `body` and `head` are markup. */
export function pageMarkup(title: string, body: string, head: string = ""): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
${head}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<canvas id="picture" role="img" aria-label="The landscape"></canvas>
${body}
</html>
`;
}

/** `modules` are fetched at once rather than import by import, which matters through a tunnel. */
export function windowMarkup(title: string, entry: string, modules: Iterable<string>): string {
  const preloads = [...modules].map((path) => `<link rel="modulepreload" href="${path}">`);
  return pageMarkup(
    title,
    [`<script type="module" src="${entry}"></script>`, ...preloads].join("\n"),
  );
}
