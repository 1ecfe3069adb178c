// The timeline: bars for how busy the screen was, ticks for marks, chapters and damage, and a handle to drag.

import type { Transport } from "../play/transport";
import type { Chapter, Mark, Timeline } from "../protocol";
import type { Dom } from "./dom";
import { chapterIndexAt, chapterName, markName, timeText } from "./wording";

// All in CSS pixels.
const BAR_PITCH = 3;
const TRACK_HEIGHT = 4;
const TRACK_BOTTOM = 3;
const MARK_HEAD = 6;
const MARK_REACH = 4; // The tip names a mark that is this near to the pointer.

export class TimelineBar {
  private readonly bar: HTMLElement;
  private readonly canvas: HTMLCanvasElement;
  private transport: Transport | undefined;
  private drawn: Timeline | undefined;

  constructor(private readonly dom: Dom) {
    this.bar = dom.get("timeline");
    this.canvas = dom.get("activity");
    new ResizeObserver(() => this.draw()).observe(this.bar);
    this.bar.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.bar.setPointerCapture(event.pointerId);
      this.follow(event);
    });
    this.bar.addEventListener("pointermove", (event) => this.follow(event));
    this.bar.addEventListener("pointerleave", () => dom.show("tip", false));
  }

  update(transport: Transport | undefined): void {
    this.transport = transport;
    if (this.drawn !== transport?.timeline) this.draw();
    const { time = 0, duration = 0 } = transport ?? {};
    // A tenth of a per cent is about a pixel, so the page is not laid out again for less.
    this.dom.get("played").style.width = `${(duration > 0 ? Math.min((100 * time) / duration, 100) : 0).toFixed(1)}%`;
    this.dom.setAttribute("timeline", "aria-valuemax", String(Math.ceil(duration)));
    this.dom.setAttribute("timeline", "aria-valuenow", String(Math.floor(time)));
    this.dom.setAttribute("timeline", "aria-valuetext", `${timeText(time)} of ${timeText(duration)}`);
  }

  /** The style sheet gives the four colours as properties of the canvas, so that they follow the theme. */
  draw(): void {
    const { canvas } = this;
    const { width, height } = this.bar.getBoundingClientRect();
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    this.drawn = this.transport?.timeline;
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    const style = getComputedStyle(canvas);
    const trackTop = height - TRACK_BOTTOM - TRACK_HEIGHT;
    const fill = (colour: string, alpha: number, x: number, y: number, across: number, down: number) => {
      context.fillStyle = colour;
      context.globalAlpha = alpha;
      context.fillRect(x, y, across, down);
    };
    context.scale(devicePixelRatio, devicePixelRatio);
    fill(style.color, 0.3, 0, trackTop, width, TRACK_HEIGHT);
    if (!this.drawn || this.drawn.duration <= 0) return;

    const { levels, duration, unread, losses } = this.drawn;
    const xOf = (time: number) => Math.round(Math.min(Math.max((time / duration) * width, 0), width - 2));
    for (let x = 0; x < width; x += BAR_PITCH) {
      const first = Math.floor((x / width) * levels.length);
      const end = Math.max(first + 1, Math.floor(((x + BAR_PITCH) / width) * levels.length));
      const barHeight = Math.ceil((Math.max(...levels.subarray(first, end)) / 255) * (trackTop - 2));
      fill(style.color, 0.55, x, trackTop - 1 - barHeight, BAR_PITCH - 1, barHeight);
    }
    for (const { start, end } of unread) fill(style.color, 0.1, xOf(start), 0, xOf(end) - xOf(start), trackTop - 1);
    for (const { start } of this.chapters) if (start > 0) fill(style.outlineColor, 0.9, xOf(start), 0, 2, height);
    for (const x of new Set(this.marks.map(({ time }) => xOf(time)))) {
      fill(style.textDecorationColor, 1, x, 0, 2, height);
      fill(style.textDecorationColor, 1, x + 1 - MARK_HEAD / 2, 0, MARK_HEAD, MARK_HEAD);
    }
    for (const { start } of losses) fill(style.borderTopColor, 1, xOf(start) - 1, 0, 3, height);
  }

  private get chapters(): Chapter[] {
    return this.transport?.description?.chapters ?? [];
  }

  private get marks(): readonly Mark[] {
    return this.transport?.marks ?? [];
  }

  private tipText(time: number, reach: number): string {
    const distance = (mark: Mark) => Math.abs(mark.time - time);
    const [mark] = this.marks.filter((near) => distance(near) <= reach).sort((a, b) => distance(a) - distance(b));
    if (mark) return markName(mark);
    const index = chapterIndexAt(this.chapters, time);
    const chapter = this.chapters[index];
    return chapter ? `${timeText(time)} · ${chapterName(chapter, index)}` : timeText(time);
  }

  private follow(event: PointerEvent): void {
    const { left, width } = this.bar.getBoundingClientRect();
    const x = Math.min(Math.max(event.clientX - left, 0), width);
    const duration = this.transport?.duration ?? 0;
    const time = (x / width) * duration;
    if (this.bar.hasPointerCapture(event.pointerId)) void this.transport?.seek(time);
    this.dom.setText("tip", this.tipText(time, (MARK_REACH / width) * duration));
    this.dom.show("tip", true);
    const tip = this.dom.get("tip");
    tip.style.left = `${Math.max(0, Math.min(x - tip.offsetWidth / 2, width - tip.offsetWidth))}px`;
  }
}
