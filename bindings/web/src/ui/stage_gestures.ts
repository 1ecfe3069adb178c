// The pointer on the picture: a click pauses, a double click goes to full screen, a drag pans and the wheel zooms.

import type { ClientPoint } from "../view/viewport";

const MIN_DRAG_PIXELS = 4;
const WHEEL_PER_STEP = 50; // A touch pad sends many small amounts, which add up to this for one step of zoom.

export interface GestureListener {
  click(): void;
  doubleClick(): void;
  drag(across: number, down: number): void;
  hover(place: ClientPoint): void;
  /** Returns whether the wheel is the player's. Otherwise it scrolls the page. */
  takesWheel(): boolean;
  zoom(direction: 1 | -1, place: ClientPoint): void;
}

export function watchGestures(stage: HTMLElement, listener: GestureListener): void {
  const isOnPicture = (event: Event) => !(event.target as Element).closest(".panel, #error");
  let last: ClientPoint | undefined; // while a button is down
  let dragged = 0;
  let wheel = 0;

  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !isOnPicture(event)) return;
    stage.setPointerCapture(event.pointerId);
    last = event;
    dragged = 0;
  });
  stage.addEventListener("pointermove", (event) => {
    listener.hover(event);
    if (!last || !stage.hasPointerCapture(event.pointerId)) return;
    const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    last = event;
    dragged += Math.hypot(across, down);
    listener.drag(across, down);
  });
  stage.addEventListener("click", (event) => isOnPicture(event) && dragged < MIN_DRAG_PIXELS && listener.click());
  stage.addEventListener("dblclick", (event) => isOnPicture(event) && listener.doubleClick());
  const onWheel = (event: WheelEvent) => {
    if (!isOnPicture(event) || !(event.ctrlKey || listener.takesWheel())) return;
    event.preventDefault();
    wheel += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * WHEEL_PER_STEP;
    if (Math.abs(wheel) < WHEEL_PER_STEP) return;
    listener.zoom(wheel < 0 ? 1 : -1, event);
    wheel = 0;
  };
  stage.addEventListener("wheel", onWheel, { passive: false });
}
