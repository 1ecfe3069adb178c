// All that the viewer can do, with the keys, which are rdvplay's, and the buttons that do it.

import type { Transport } from "../play/transport";
import type { Controls } from "./controls";
import { markName, speedText } from "./wording";

export const SPEEDS = [1 / 64, 1 / 32, 1 / 16, 1 / 8, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 8, 16, 32, 64];
const VOLUME_STEP = 0.1;

export interface Command {
  /** Values of KeyboardEvent.key. The first is the one that a button's tooltip names. */
  keys: string[];
  button?: string;
  /** Returns a message for the viewer, if the effect is not plain to see. */
  run(transport: Transport, controls: Controls, shift: boolean): unknown;
}

function setSpeed(transport: Transport, speed: number | undefined): string {
  transport.speed = speed ?? transport.speed;
  return `Speed ${speedText(transport.speed)}`;
}

function changeVolume({ sound }: Transport, by: number): string {
  sound.muted = false;
  sound.volume += by;
  return `Volume ${Math.round(100 * sound.volume)}%`;
}

function nextAudioTrack({ sound }: Transport): string {
  sound.nextTrack();
  const track = sound.tracks[sound.trackIndex];
  if (!track) return "The recording has no sound";
  return `Audio track ${sound.trackIndex + 1} of ${sound.tracks.length}: ${track.title || track.codec}`;
}

async function stepMark(transport: Transport, direction: 1 | -1): Promise<string> {
  const none = `No mark is known ${direction > 0 ? "after" : "before"} this frame`;
  if (transport.marks.length === 0) return none;
  const mark = await transport.stepMark(direction);
  return mark ? markName(mark) : none;
}

function toggleInput(transport: Transport): string {
  if (!transport.description?.hasInput) return "The recording has no clicks or keys";
  transport.showsInput = !transport.showsInput;
  return transport.showsInput ? "Showing clicks and keys" : "Hiding clicks and keys";
}

export const COMMANDS: Command[] = [
  { keys: [" ", "p"], button: "play", run: (t) => (t.paused ? t.play() : t.pause()) },
  { keys: ["ArrowLeft"], run: (t, _, shift) => t.seek(t.time - (shift ? 1 : 5)) },
  { keys: ["ArrowRight"], run: (t, _, shift) => t.seek(t.time + (shift ? 1 : 5)) },
  { keys: ["ArrowDown"], run: (t) => t.seek(t.time - 60) },
  { keys: ["ArrowUp"], run: (t) => t.seek(t.time + 60) },
  { keys: ["Home"], run: (t) => t.seekFrame(0) },
  { keys: ["End"], run: (t) => t.seek(Number.POSITIVE_INFINITY) },
  { keys: [","], button: "frame-back", run: (t) => t.stepFrame(-1) },
  { keys: ["."], button: "frame-forward", run: (t) => t.stepFrame(1) },
  { keys: ["<"], button: "change-back", run: (t) => t.stepChange(-1) },
  { keys: [">"], button: "change-forward", run: (t) => t.stepChange(1) },
  { keys: ["PageUp"], run: (t) => stepMark(t, -1) },
  { keys: ["PageDown"], run: (t) => stepMark(t, 1) },
  { keys: ["b"], run: (_, c) => c.markMenu.open() || "No mark is known" },
  { keys: ["n"], run: (t) => t.jumpIdle() || "No idle stretch is known ahead" },
  {
    keys: ["z"],
    button: "skip-idle",
    run: (t) => {
      t.skipsIdle = !t.skipsIdle;
      return t.skipsIdle ? "Skipping idle time" : "Playing idle time";
    },
  },
  {
    keys: ["["],
    run: (t) => {
      const slower = SPEEDS.findLast((speed) => speed < t.speed);
      return setSpeed(t, slower);
    },
  },
  {
    keys: ["]"],
    run: (t) => {
      const faster = SPEEDS.find((speed) => speed > t.speed);
      return setSpeed(t, faster);
    },
  },
  { keys: ["Backspace"], run: (t) => setSpeed(t, 1) },
  {
    keys: ["l"],
    run: (t) => {
      t.loop = !t.loop;
      return t.loop ? "Looping" : "Not looping";
    },
  },
  { keys: ["f"], button: "fullscreen", run: (_, c) => c.toggleFullscreen() },
  { keys: ["1"], run: (_, c) => c.viewport.oneToOne() },
  { keys: ["0"], run: (_, c) => c.viewport.fit() },
  { keys: [], button: "actual-size", run: (_, { viewport: v }) => (v.zoomed ? v.fit() : v.oneToOne()) },
  { keys: ["+", "="], run: (_, c) => c.zoomBy(1) },
  { keys: ["-"], run: (_, c) => c.zoomBy(-1) },
  {
    keys: ["d"],
    run: (t, { screen }) => {
      screen.showsDifferences = !screen.showsDifferences;
      t.needsPrevious = screen.showsDifferences;
    },
  },
  { keys: ["k"], button: "show-input", run: toggleInput },
  { keys: ["s"], button: "save", run: (_, c) => c.savePng() },
  { keys: ["c"], button: "link", run: (t, c) => c.copyLink(t) },
  {
    keys: ["m"],
    button: "mute",
    run: ({ sound }) => {
      sound.muted = !sound.muted;
    },
  },
  { keys: ["/"], run: (t) => changeVolume(t, -VOLUME_STEP) },
  { keys: ["*"], run: (t) => changeVolume(t, VOLUME_STEP) },
  { keys: ["a", "#"], run: nextAudioTrack },
  { keys: ["i"], run: (_, c) => c.togglePanel("statistics") },
  { keys: ["?"], button: "keys", run: (_, c) => c.togglePanel("help") },
  { keys: ["q", "Escape"], run: (_, c) => c.dismiss() },
];

export const KEY_HELP: [keys: string, meaning: string][] = [
  ["Space", "Play or pause"],
  ["← →", "5 s back, forward; with Shift 1 s"],
  ["↓ ↑", "60 s back, forward"],
  ["Home  End", "First, last frame"],
  [",  .", "A frame back, forward"],
  ["<  >", "A change back, forward"],
  ["PgUp  PgDn", "Previous, next mark"],
  ["b", "List the marks"],
  ["n", "Jump over the next idle stretch"],
  ["z", "Skip all idle stretches"],
  ["[  ]  Backspace", "Slower, faster, normal speed"],
  ["l", "Loop"],
  ["f", "Full screen"],
  ["1  0", "One pixel to one pixel; fit"],
  ["Wheel  +  -", "Zoom; drag to pan"],
  ["d", "Show what changed"],
  ["k", "Show clicks and keys"],
  ["s", "Save the frame as a PNG"],
  ["c", "Copy a link to this moment"],
  ["m  /  *", "Mute, quieter, louder"],
  ["a", "Next audio track"],
  ["i", "Statistics and tags"],
  ["?", "These keys"],
  ["q  Esc", "Close the panels and leave full screen"],
];
