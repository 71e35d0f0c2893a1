import { DOMParser, type Element, onErrorStopParsing } from "npm:@xmldom/xmldom@0.9.12";

export function childrenOf(parent: Element | undefined, tag: string): Element[] {
  return [...parent?.childNodes ?? []].filter((node): node is Element => node.nodeName === tag);
}

export function textOf(parent: Element | undefined, tag: string): string {
  return childrenOf(parent, tag)[0]?.textContent?.trim() ?? "";
}

/** The root element; null if the text is not well-formed. */
export function parseXml(xml: string): Element | null {
  try {
    const parser = new DOMParser({ onError: onErrorStopParsing });
    return parser.parseFromString(xml.trim(), "text/xml").documentElement;
  } catch {
    return null;
  }
}
