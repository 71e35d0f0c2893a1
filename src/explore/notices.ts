/** Somewhere to tell the user things. What is still true at exit is repeated then. */
export interface Notices {
  notice(text: string): void;
  /** Takes back a notice that is no longer true. */
  withdraw(text: string): void;
}

/** Withdraws what `after` no longer says, and announces what it newly says. */
export function replaceNotices(
  notices: Notices,
  before: readonly string[],
  after: readonly string[],
): void {
  for (const text of before) if (!after.includes(text)) notices.withdraw(text);
  for (const text of after) if (!before.includes(text)) notices.notice(text);
}

/** A notice without those of its clauses that name a flag; empty if it has no other. */
export function withoutFlags(text: string): string {
  const kept = text.split(/(?<=[;.])\s+/).filter((clause) => !/(^|\s)--[a-z]/.test(clause));
  return kept.join(" ").replace(/;(?= [A-Z]|$)/g, ".");
}
