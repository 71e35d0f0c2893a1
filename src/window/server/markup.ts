// The page: a canvas that fills the window. Its script lays the rest over it.

const STYLE = `
  html, body { margin: 0; height: 100%; overflow: hidden; background: #10151c; }
  canvas { position: fixed; inset: 0; width: 100%; height: 100%; cursor: crosshair; }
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
<script type="module" src="${entry}"></script>
${preloads.join("\n")}
</html>
`;
}
