// Draws the recorded clicks and keys on a layer above the picture, whose own pixels thus stay exact. The rings keep
// their size at any zoom.

import type { InputOverlay } from "../protocol";
import type { Viewport } from "./viewport";

export class InputLayer {
  private overlay: InputOverlay | undefined;

  constructor(
    private readonly rings: HTMLElement,
    private readonly keys: HTMLElement,
    private readonly viewport: Viewport,
  ) {}

  show(overlay: InputOverlay | undefined): void {
    if (overlay === this.overlay) return;
    this.overlay = overlay;
    this.draw();
  }

  /** Must also be called when the picture has moved on the stage. */
  draw(): void {
    const { clicks = [], keys = "" } = this.overlay ?? {};
    if (this.keys.textContent !== keys) this.keys.textContent = keys;
    const rings = clicks.flatMap(({ button, fade, ...pixel }) => {
      const place = this.viewport.placeOf(pixel);
      if (!place) return [];
      const ring = document.createElement("div");
      ring.dataset.button = String(button);
      Object.assign(ring.style, { left: `${place.x}px`, top: `${place.y}px`, opacity: 1 - fade, scale: 1 + fade });
      return [ring];
    });
    this.rings.replaceChildren(...rings);
  }
}
