// Connects the keys, the buttons and the pointer to the commands, and keeps the controls in line with the transport.

import type { Transport } from "../play/transport";
import { messageOf } from "../protocol";
import { InputLayer } from "../view/input_layer";
import { encodePng } from "../view/png";
import { Screen } from "../view/screen";
import { type ClientPoint, Viewport } from "../view/viewport";
import { COMMANDS, type Command, KEY_HELP, SPEEDS } from "./commands";
import { Dom, fillList, fillPanel } from "./dom";
import { MarkMenu } from "./mark_menu";
import { linkTo } from "./moment_link";
import { watchGestures } from "./stage_gestures";
import { TimelineBar } from "./timeline_bar";
import { chapterIndexAt, chapterName, notices, speedText, timeText } from "./wording";

const TOAST_MS = 1800;
const DOWNLOAD_MS = 60_000; // A saved picture's address stays valid for this long.

export class Controls {
  readonly screen: Screen;
  readonly viewport: Viewport;
  readonly timelineBar: TimelineBar;
  readonly markMenu: MarkMenu;
  private readonly dom: Dom;
  private readonly inputLayer: InputLayer;
  private transport: Transport | undefined;
  private name = "";
  private untouched = true; // The large play button shows until the first command.
  private pointer: ClientPoint | undefined;
  private toastTimer = 0;

  constructor(private readonly host: HTMLElement) {
    const dom = new Dom(host);
    this.dom = dom;
    this.viewport = new Viewport(dom.get("stage"), dom.get("picture"), () => this.inputLayer.draw());
    this.inputLayer = new InputLayer(dom.get("clicks"), dom.get("typed"), this.viewport);
    this.screen = new Screen(dom.get("picture"), (format) => this.viewport.setFormat(format));
    this.timelineBar = new TimelineBar(dom);
    this.markMenu = new MarkMenu(dom.get("marks"), ({ frame }) => {
      this.untouched = false;
      this.transport?.pause();
      void this.transport?.seekFrame(frame);
    });
    fillPanel(dom.get("help"), KEY_HELP);
    dom.show("fullscreen", document.fullscreenEnabled);
    this.wireButtons();
    this.wireStage();
    dom.get("player").addEventListener("keydown", (event) => this.takeKey(event));
    dom.get("player").addEventListener("fullscreenchange", () => this.update());
    this.reset("");
  }

  /** The ring that shows the focus is left for those who come by keyboard. */
  focus(): void {
    this.dom.get("player").focus({ preventScroll: true, focusVisible: false } as FocusOptions);
  }

  /** Forgets the recording. `name` is that of the next one, or empty if there is none. */
  reset(name: string): void {
    this.transport = undefined;
    this.name = name;
    this.untouched = true;
    this.screen.clear();
    this.viewport.setFormat(undefined);
    for (const id of ["error", "statistics", "help"]) this.dom.show(id, false);
    this.toast("");
    this.update();
  }

  attach(transport: Transport): void {
    this.transport = transport;
    this.toast("");
  }

  showError(message: string): void {
    const { name } = this;
    this.reset("");
    this.dom.setText("error", `${name}: ${message}`);
    this.dom.show("error", true);
  }

  toast(message: string): void {
    this.dom.setText("toast", message);
    clearTimeout(this.toastTimer);
    if (message) this.toastTimer = window.setTimeout(() => this.dom.setText("toast", ""), TOAST_MS);
  }

  update(): void {
    const { dom, transport } = this;
    const hasPicture = this.screen.picture !== undefined;
    if (transport && (!transport.paused || transport.time > 0)) this.untouched = false;
    dom.get("controls").toggleAttribute("disabled", !hasPicture);
    dom.show("picture", hasPicture);
    dom.show("start", hasPicture && this.untouched);
    dom.show("spinner", transport?.waiting ?? this.name !== "");
    this.timelineBar.update(transport);
    this.inputLayer.show(transport?.input.overlay);
    this.markMenu.update(transport);
    const lines = transport ? notices(transport, this.screen.picture?.format) : [];
    const items = lines.map((line): [string, string] => ["li", line]);
    fillList(dom.get("notices"), items);
    dom.show("notices", lines.length > 0);
    this.updateButtons();
    this.updateMenus();
    if (transport && dom.isShown("statistics")) fillPanel(dom.get("statistics"), this.statistics(transport));
  }

  zoomBy(direction: 1 | -1, fixed?: ClientPoint): void {
    this.viewport.zoomBy(direction, fixed);
    this.toast(`Zoom ${this.viewport.percent}%`);
  }

  togglePanel(id: "statistics" | "help"): void {
    this.dom.show(id, !this.dom.isShown(id));
  }

  async toggleFullscreen(): Promise<void> {
    await (this.dom.fullscreen ? document.exitFullscreen() : this.dom.get("player").requestFullscreen());
  }

  async dismiss(): Promise<void> {
    for (const id of ["statistics", "help"]) this.dom.show(id, false);
    if (this.dom.fullscreen) await document.exitFullscreen();
  }

  async png(): Promise<Blob> {
    if (!this.screen.picture) throw new Error("no frame is showing");
    return encodePng(this.screen.image, this.screen.picture.format);
  }

  async savePng(): Promise<string> {
    const shown = this.screen.picture?.position;
    const sought = this.transport?.position;
    const frame = sought?.picture === shown?.picture ? sought?.frame : shown?.frame;
    const link = document.createElement("a");
    link.download = `${this.name.replace(/\.[^.]*$/, "")}-${String(frame).padStart(5, "0")}.png`;
    link.href = URL.createObjectURL(await this.png());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
    return `Saved ${link.download}`;
  }

  async copyLink({ paused, position, time }: Transport): Promise<string> {
    const url = linkTo(this.host, paused && position ? position.start : time);
    try {
      await navigator.clipboard.writeText(url.href);
      return "The link is copied";
    } catch {
      // Browsers keep the clipboard from plain HTTP and from many frames.
      history.replaceState(history.state, "", url);
      return "The link is in the address bar";
    }
  }

  private async run(command: Command | undefined, shift = false): Promise<void> {
    if (!command || !this.transport || !this.screen.picture) return;
    this.untouched = false;
    try {
      const result = command.run(this.transport, this, shift);
      this.update();
      const message = await result;
      if (typeof message === "string") this.toast(message);
    } catch (error) {
      this.toast(messageOf(error));
    }
  }

  private takeKey(event: KeyboardEvent): void {
    const altGraph = event.getModifierState("AltGraph");
    if (event.metaKey || ((event.ctrlKey || event.altKey) && !altGraph)) return;
    // A control that has the focus keeps the keys with which it is worked.
    const target = event.target as Element;
    if (target.matches("button") && event.key === " ") return;
    if (target.matches("select, .panel, #notices") && /^( |Arrow.*|Home|End)$/.test(event.key)) return;
    if (target.matches(".panel, #notices") && /^Page/.test(event.key)) return;
    const command = COMMANDS.find(({ keys }) => keys.includes(event.key));
    if (command && event.key !== "Escape") event.preventDefault();
    void this.run(command, event.shiftKey);
  }

  private wireButtons(): void {
    const { dom } = this;
    for (const command of COMMANDS) {
      if (!command.button) continue;
      const button = dom.get(command.button);
      const key = command.keys[0]?.replace(" ", "Space");
      const label = command.button === "play" ? "Play or pause" : button.getAttribute("aria-label");
      button.title = key ? `${label} (${key})` : `${label}`;
      if (key) button.setAttribute("aria-keyshortcuts", key);
      button.addEventListener("click", (event) => {
        if (event.detail > 0) this.focus(); // After a click with the pointer, Space should still pause.
        void this.run(command);
      });
    }
    const speed = dom.get<HTMLSelectElement>("speed");
    speed.append(...SPEEDS.map((value) => new Option(speedText(value), String(value))));
    // This last entry shows a speed that the page has set and that is none of the others.
    speed.append(Object.assign(new Option(), { id: "other-speed", hidden: true, disabled: true }));
    speed.addEventListener("change", () => {
      if (this.transport) this.transport.speed = Number(speed.value);
    });
    const chapters = dom.get<HTMLSelectElement>("chapter");
    chapters.addEventListener("change", () => {
      const chapter = this.transport?.description?.chapters[chapters.selectedIndex];
      if (chapter) void this.transport?.seek(chapter.start);
    });
  }

  private wireStage(): void {
    const press = (id: string) => void this.run(COMMANDS.find(({ button }) => button === id));
    watchGestures(this.dom.get("stage"), {
      click: () => {
        this.focus();
        press("play");
      },
      doubleClick: () => press("fullscreen"),
      drag: (across, down) => this.viewport.pan(across, down),
      hover: (place) => {
        this.pointer = place;
        if (this.dom.isShown("statistics")) this.update();
      },
      takesWheel: () => this.host.matches(":focus-within"),
      zoom: (direction, place) => void this.run({ keys: [], run: () => this.zoomBy(direction, place) }),
    });
  }

  private updateButtons(): void {
    const { dom, transport } = this;
    const { paused = true, time = 0, duration = 0, position, timeline } = transport ?? {};
    dom.get("play").classList.toggle("active", !paused);
    dom.setAttribute("play", "aria-label", paused ? "Play" : "Pause");
    dom.setPressed("skip-idle", transport?.skipsIdle ?? false);
    dom.setPressed("mute", transport?.sound.muted ?? false);
    dom.show("mute", Boolean(transport?.sound.tracks.length));
    dom.setPressed("show-input", transport?.showsInput ?? false);
    dom.show("show-input", transport?.description?.hasInput ?? false);
    dom.setPressed("actual-size", this.viewport.zoomed);
    dom.setPressed("keys", dom.isShown("help"));
    dom.setPressed("fullscreen", dom.fullscreen);
    const frame = paused && !this.untouched ? position : undefined;
    dom.setText("time", frame ? timeText(frame.start, true) : timeText(time));
    dom.setText("total", `/ ${timeText(duration)}${timeline?.complete === false ? "+" : ""}`);
    dom.setText("frame", frame ? `frame ${frame.frame}` : "");
  }

  private updateMenus(): void {
    const { dom, transport } = this;
    const select = (id: string, index: number) => {
      const menu = dom.get<HTMLSelectElement>(id);
      if (menu.selectedIndex !== index) menu.selectedIndex = index;
    };
    const speed = transport?.speed ?? 1;
    dom.setText("other-speed", speedText(speed));
    select("speed", SPEEDS.includes(speed) ? SPEEDS.indexOf(speed) : SPEEDS.length);
    const chapters = transport?.description?.chapters ?? [];
    if (dom.get("chapter").children.length !== chapters.length) {
      const names = chapters.map((chapter, index): [string, string] => ["option", chapterName(chapter, index)]);
      fillList(dom.get("chapter"), names);
      this.timelineBar.draw();
    }
    dom.show("chapter", chapters.length > 0);
    select("chapter", chapterIndexAt(chapters, transport?.time ?? 0));
  }

  private statistics({ position, timeline, statistics, description }: Transport): [string, string][] {
    const { picture, image } = this.screen;
    if (!picture || !position) return [];
    const { codec, width, height, pixelFormat } = picture.format;
    const rows: [string, string][] = [
      ["Video", `${codec}, ${width}×${height} ${pixelFormat}`],
      ["Frame", `${position.frame} of ${timeline?.frames}`],
      ["Pictures", `${statistics.pictures} played, ${statistics.dropped} dropped`],
      ["Zoom", `${this.viewport.percent}%`],
    ];
    if (picture.wallClock !== undefined) {
      const date = new Date(1000 * (picture.wallClock + position.start - picture.position.start));
      rows.push(["Recorded", date.toJSON() ?? "at an impossible time"]);
    }
    const pixel = this.pointer && this.viewport.pixelAt(this.pointer);
    if (pixel) {
      const at = 4 * (pixel.y * width + pixel.x);
      rows.push(["Pixel", `${pixel.x}, ${pixel.y}: RGBA ${image.data.subarray(at, at + 4).join(" ")}`]);
    }
    return [...rows, ...(description?.tags ?? [])];
  }
}
