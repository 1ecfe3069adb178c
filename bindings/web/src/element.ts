// The element <rdv-player>, whose public interface is in rdv-player.d.ts. It opens a recording while it is in a page,
// and frees its worker and its memory when it is taken out.

import type { RdvPlayerElement } from "../rdv-player";
import { compileDecoder } from "./play/connection";
import { openRemote } from "./play/remote_source";
import { Transport } from "./play/transport";
import { messageOf, type Source } from "./protocol";
import { Controls } from "./ui/controls";
import { linkedMoment, type Moment } from "./ui/moment_link";
import { parseTime } from "./ui/wording";

const TIME_UPDATE_SECONDS = 0.25;

/** Returns the last part of an address, for messages and for the names of saved frames. */
export function fileNameOf(address: string): string {
  const name = address.replace(/[?#].*/s, "").replace(/.*\//s, "");
  try {
    return decodeURIComponent(name) || "recording";
  } catch {
    return name;
  }
}

function goTo(transport: Transport, moment: Moment): Promise<void> {
  return "frame" in moment ? transport.seekFrame(moment.frame) : transport.seek(moment.time);
}

class RdvPlayer extends HTMLElement implements RdvPlayerElement {
  static readonly observedAttributes = ["src", "theme", "loop", "muted", "skip-idle", "show-input", "speed"];

  error: string | undefined;
  private readonly controls = new Controls(this);
  private transport: Transport | undefined;
  private file: { blob: Blob; name: string } | undefined;
  private opening: AbortController | undefined; // It is set while the element is in a page.
  private announcedTime = 0;

  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(address: string) {
    this.setAttribute("src", address);
  }

  get currentTime(): number {
    return this.transport?.time ?? 0;
  }

  set currentTime(time: number) {
    void this.seek(time);
  }

  get playbackRate(): number {
    return this.transport?.speed ?? 1;
  }

  set playbackRate(speed: number) {
    this.setAttribute("speed", String(speed));
  }

  get duration(): number {
    return this.transport?.duration ?? 0;
  }

  get frame(): number {
    return this.transport?.position?.frame ?? 0;
  }

  get frameCount(): number {
    return this.transport?.timeline?.frames ?? 0;
  }

  get paused(): boolean {
    return this.transport?.paused ?? true;
  }

  get ended(): boolean {
    return this.transport?.ended ?? false;
  }

  get tags(): [string, string][] {
    return this.transport?.description?.tags ?? [];
  }

  get marks(): RdvPlayerElement["marks"] {
    return this.transport?.marks ?? [];
  }

  get statistics(): RdvPlayerElement["statistics"] {
    return { pictures: 0, dropped: 0, stalls: 0, ...this.transport?.statistics };
  }

  open(blob: Blob, name = blob instanceof File ? blob.name : "recording"): void {
    this.file = { blob, name };
    if (this.opening) this.load();
  }

  play(): void {
    this.transport?.play();
  }

  pause(): void {
    this.transport?.pause();
  }

  async seek(time: number): Promise<void> {
    await this.transport?.seek(time);
  }

  async seekFrame(frame: number): Promise<void> {
    await this.transport?.seekFrame(frame);
  }

  toBlob(): Promise<Blob> {
    return this.controls.png();
  }

  override focus(): void {
    this.controls.focus();
  }

  connectedCallback(): void {
    this.load();
  }

  disconnectedCallback(): void {
    this.unload();
    this.opening = undefined;
  }

  attributeChangedCallback(name: string): void {
    if (name === "src") {
      this.file = undefined;
      if (this.opening) this.load();
    } else if (name === "theme") {
      this.controls.timelineBar.draw();
    } else {
      this.applySetting(name);
    }
  }

  private applySetting(name: string): void {
    const { transport } = this;
    if (!transport) return;
    if (name === "loop") transport.loop = this.hasAttribute(name);
    if (name === "muted") transport.sound.muted = this.hasAttribute(name);
    if (name === "skip-idle") transport.skipsIdle = this.hasAttribute(name);
    if (name === "show-input") transport.showsInput = this.hasAttribute(name);
    if (name === "speed") transport.speed = Number(this.getAttribute(name)) || 1;
    this.controls.update();
  }

  private unload(): void {
    this.opening?.abort();
    this.transport?.close();
    this.transport = undefined;
    this.controls.reset("");
  }

  private load(): void {
    this.unload();
    this.error = undefined;
    this.opening = new AbortController();
    if (!this.file && !this.src) return;
    const { signal } = this.opening;
    this.controls.reset(this.file?.name ?? fileNameOf(this.src));
    this.start(signal).catch((error) => signal.aborted || this.fail(messageOf(error)));
  }

  private async openSource(signal: AbortSignal): Promise<Source> {
    if (this.file) return this.file.blob;
    return openRemote(new URL(this.src, document.baseURI), signal, (bytes) =>
      this.controls.toast(`The server has no ranges, so the whole file is loading: ${(bytes / 1e6).toFixed(1)} MB`),
    );
  }

  private async start(signal: AbortSignal): Promise<void> {
    const [module, source] = await Promise.all([compileDecoder(), this.openSource(signal)]);
    signal.throwIfAborted();
    const transport = new Transport(module, source, this.controls.screen, {
      changed: () => this.changed(),
      notify: (event) => {
        this.changed();
        this.dispatchEvent(new Event(event));
      },
      fail: (message) => this.fail(message),
    });
    this.transport = transport;
    this.controls.attach(transport);
    for (const name of RdvPlayer.observedAttributes) this.applySetting(name);

    const followLink = () => {
      const moment = linkedMoment(this);
      if (moment) void goTo(transport, moment);
    };
    addEventListener("hashchange", followLink, { signal });
    const redraw = () => this.controls.timelineBar.draw();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal });

    await goTo(transport, linkedMoment(this) ?? { time: parseTime(this.getAttribute("start")) ?? 0 });
    signal.throwIfAborted();
    this.dispatchEvent(new Event("loadeddata"));
    if (this.hasAttribute("autoplay")) transport.play();
  }

  private changed(): void {
    this.controls.update();
    const change = Math.abs(this.currentTime - this.announcedTime);
    if (change === 0 || (!this.paused && change < TIME_UPDATE_SECONDS)) return;
    this.announcedTime = this.currentTime;
    this.dispatchEvent(new Event("timeupdate"));
  }

  private fail(message: string): void {
    this.opening?.abort();
    this.transport?.close();
    this.transport = undefined;
    this.error = message;
    this.controls.showError(message);
    this.dispatchEvent(new Event("error"));
  }
}

if (!customElements.get("rdv-player")) customElements.define("rdv-player", RdvPlayer);
