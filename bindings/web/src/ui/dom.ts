// Builds the player's shadow tree. Text from a file gets into it only through textContent, never as markup.

import styles from "./player.css";
import markup from "./player.html";

export class Dom {
  private readonly root: ShadowRoot;

  constructor(host: HTMLElement) {
    this.root = host.attachShadow({ mode: "open" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    this.root.adoptedStyleSheets = [sheet];
    this.root.innerHTML = markup;
  }

  get<Type extends HTMLElement = HTMLElement>(id: string): Type {
    return this.root.getElementById(id) as Type;
  }

  get fullscreen(): boolean {
    return Boolean(this.root.fullscreenElement);
  }

  // The controls are refreshed for every animation frame, so these leave the page alone unless something differs.

  setText(id: string, text: string): void {
    const element = this.get(id);
    if (element.textContent !== text) element.textContent = text;
  }

  setAttribute(id: string, name: string, value: string): void {
    const element = this.get(id);
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }

  setPressed(id: string, pressed: boolean): void {
    this.setAttribute(id, "aria-pressed", String(pressed));
    this.get(id).classList.toggle("active", pressed);
  }

  show(id: string, shown: boolean): void {
    this.get(id).toggleAttribute("hidden", !shown);
  }

  isShown(id: string): boolean {
    return !this.get(id).hidden;
  }
}

/** Makes the children of `list` these elements with these texts. */
export function fillList(list: Element, items: [tag: string, text: string][]): void {
  items.forEach(([tag, text], index) => {
    const child = list.children[index] ?? list.appendChild(document.createElement(tag));
    if (child.textContent !== text) child.textContent = text;
  });
  while (list.children.length > items.length) list.lastElementChild?.remove();
}

export function fillPanel(panel: HTMLElement, rows: [term: string, text: string][]): void {
  const items = rows.flatMap(([term, text]): [string, string][] => [
    ["dt", term],
    ["dd", text],
  ]);
  fillList(panel.firstElementChild as Element, items);
}
