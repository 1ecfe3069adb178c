// Asks the worker which clicks and keys show at the player's time. Only one question is open at once, so a busy worker
// is never flooded with them.

import type { InputOverlay, Request } from "../protocol";

export class InputFeed {
  enabled = false;
  private answer: InputOverlay | undefined;
  private askedTime: number | undefined;
  private waiting = false;

  constructor(private readonly send: (request: Request) => void) {}

  /** What to draw now. */
  get overlay(): InputOverlay | undefined {
    return this.enabled ? this.answer : undefined;
  }

  /** Whether the overlay is still that of an earlier time. */
  get pending(): boolean {
    return this.waiting;
  }

  follow(time: number): void {
    if (!this.enabled) this.answer = this.askedTime = undefined;
    if (!this.enabled || this.waiting || time === this.askedTime) return;
    this.askedTime = time;
    this.waiting = true;
    this.send({ kind: "findInput", time });
  }

  take(overlay: InputOverlay): void {
    this.answer = overlay;
    this.waiting = false;
  }
}
