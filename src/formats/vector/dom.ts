// As much of a DOM as togeojson uses, built by a streaming parser. A whole DOM takes seconds and
// hundreds of megabytes for a long track. No entity that a document declares is ever expanded.
import sax from "npm:sax@2.0.0";
import { InputError } from "../../core/errors.ts";

const DEEPEST = 200;

class NodeList extends Array<XmlElement> {
  item(index: number): XmlElement {
    return this[index];
  }
}

const NO_CHILDREN = new NodeList();

export class XmlElement {
  readonly tagName: string;
  readonly parentNode: XmlElement | null;
  childNodes: NodeList = NO_CHILDREN;
  /** Its own text, without that of its children. */
  textContent: string = "";
  readonly #attributes: Readonly<Record<string, string>>;

  constructor(tagName: string, attributes: Record<string, string>, parent: XmlElement | null) {
    this.tagName = tagName;
    this.#attributes = attributes;
    this.parentNode = parent;
    if (parent?.childNodes === NO_CHILDREN) parent.childNodes = new NodeList();
    parent?.childNodes.push(this);
  }

  get nodeType(): number {
    return 1;
  }

  get nodeName(): string {
    return this.tagName;
  }

  get localName(): string {
    return this.tagName.slice(this.tagName.indexOf(":") + 1);
  }

  getAttribute(name: string): string | null {
    return this.#attributes[name] ?? null;
  }

  getElementsByTagName(name: string): XmlElement[] {
    return this.#descendants((element) => element.tagName === name, []);
  }

  /** Namespaces are not tracked: any of them matches, and "*" is every name with a prefix. */
  getElementsByTagNameNS(_namespace: string, name: string): XmlElement[] {
    return this.#descendants(
      ({ tagName, localName }) => name === "*" ? tagName !== localName : localName === name,
      [],
    );
  }

  normalize(): void {}

  #descendants(matches: (element: XmlElement) => boolean, found: XmlElement[]): XmlElement[] {
    for (let at = 0; at < this.childNodes.length; at++) {
      const child = this.childNodes[at];
      if (matches(child)) found.push(child);
      child.#descendants(matches, found);
    }
    return found;
  }
}

/**
 * The document of an XML text. Tags lose the root's prefix. `finish` is given each element as it
 * ends, and may change it; what lies inside the tags of `emptied` is skipped.
 */
export function parseDocument(
  text: string,
  emptied: readonly string[],
  finish: (element: XmlElement) => void,
): XmlElement {
  const parser = sax.parser(true), document = new XmlElement("#document", {}, null);
  let open = document, depth = 0, skipping = 0, prefix: string | undefined;
  const fail = (reason: string): never => {
    throw new InputError(`line ${parser.line + 1}: ${reason}`);
  };
  parser.onopentag = ({ name, attributes }: { name: string; attributes: object }): void => {
    if (++depth > DEEPEST) fail(`its tags are nested more than ${DEEPEST} deep.`);
    if (skipping > 0 || emptied.includes(open.tagName)) return void skipping++;
    prefix ??= name.slice(0, name.indexOf(":") + 1);
    const tag = name.startsWith(prefix) ? name.slice(prefix.length) : name;
    open = new XmlElement(tag, attributes as Record<string, string>, open);
  };
  parser.ontext = parser.oncdata = (piece: string): void => {
    if (!emptied.includes(open.tagName)) open.textContent += piece;
  };
  parser.onclosetag = (): void => {
    depth--;
    if (skipping > 0) return void skipping--;
    try {
      finish(open);
    } catch (error) {
      fail((error as Error).message);
    }
    open = open.parentNode!;
  };
  parser.onerror = ({ message }: Error): never => {
    const [reason] = message.split("\n");
    if (/^(Unclosed root|Unexpected end)/.test(reason)) {
      throw new InputError("the file is cut short. Copy or export it again.");
    }
    return fail(
      /entity/i.test(reason)
        ? "an & starts no standard entity, and others aren't expanded. Write a plain & as &amp;."
        : `it isn't well-formed XML (${reason.replace(/\.$/, "")}).`,
    );
  };
  parser.write(text).close();
  return document;
}
