// The list of marks. It shows its heading unless a marked frame is showing, so that any mark can be chosen again.

import type { Transport } from "../play/transport";
import type { Mark } from "../protocol";
import { markName } from "./wording";

export class MarkMenu {
  private listed: readonly Mark[] | undefined;

  constructor(
    private readonly menu: HTMLSelectElement,
    onChoice: (mark: Mark) => void,
  ) {
    menu.addEventListener("change", () => {
      const mark = this.chosen;
      if (mark) onChoice(mark);
    });
  }

  /** Returns false if there are no marks. */
  open(): boolean {
    if (this.menu.hidden) return false;
    this.menu.focus();
    try {
      this.menu.showPicker();
    } catch {
      // Some browsers and frames do not allow this. The menu has the focus, so the arrow keys still work it.
    }
    return true;
  }

  update(transport: Transport | undefined): void {
    const { menu } = this;
    if (this.listed !== transport?.marks) this.fill(transport?.marks);
    if (!transport || transport.seeking) return;
    const frame = transport.paused ? transport.position?.frame : undefined;
    // A frame may have several marks, and the one that the viewer has chosen stays.
    if (this.chosen?.frame !== frame) menu.selectedIndex = transport.marks.findIndex((m) => m.frame === frame) + 1;
  }

  private get chosen(): Mark | undefined {
    return this.listed?.[this.menu.selectedIndex - 1];
  }

  private fill(marks: readonly Mark[] | undefined): void {
    const count = marks?.length ?? 0;
    const options = document.createDocumentFragment();
    options.append(Object.assign(new Option(count === 1 ? "1 mark" : `${count} marks`), { disabled: true }));
    for (const mark of marks ?? []) options.append(new Option(markName(mark)));
    this.listed = marks;
    this.menu.replaceChildren(options);
    this.menu.selectedIndex = 0;
    this.menu.hidden = count === 0;
  }
}
