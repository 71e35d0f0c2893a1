// Who may talk to the server, and what a browser may do with its answers.

import { timingSafeEqual } from "node:crypto";

/** Any port will do, because `ssh -L` may forward from another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

export const SAFE_HEADERS: Readonly<Record<string, string>> = {
  // These two let the page share memory with its workers.
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
  "cross-origin-resource-policy": "same-origin",
  "content-security-policy": "default-src 'self'; style-src 'unsafe-inline'; img-src data:; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** 128 random bits. */
export function makeToken(): string {
  return crypto.getRandomValues(new Uint8Array(16)).toHex();
}

/** What a request asks for below `/TOKEN/`, or null if it is to be refused. */
export function admittedPath(request: Request, token: string): string | null {
  const host = request.headers.get("host") ?? "", origin = request.headers.get("origin");
  if (
    !LOOPBACK_HOST.test(host) || origin !== null && origin !== `http://${host}`
  ) return null;
  const [, first = "", ...rest] = URL.parse(request.url)?.pathname.split("/") ?? [];
  const given = new TextEncoder().encode(first), wanted = new TextEncoder().encode(token);
  const known = given.length === wanted.length && timingSafeEqual(given, wanted);
  return known && rest.length > 0 ? rest.join("/") : null;
}
