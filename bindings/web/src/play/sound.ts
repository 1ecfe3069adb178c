// The sound settings of a player, and the Speaker that follows them. There is one only while sound is wanted.

import type { AudioTrack, Reply, Request } from "../protocol";
import type { Clock } from "./clock";
import { Speaker } from "./speaker";

const MAX_VOLUME = 2;

export class Sound {
  tracks: AudioTrack[] = [];
  trackIndex = 0;
  /** Why the chosen track cannot be played. */
  problem: string | undefined;
  speaker: Speaker | undefined;
  private isMuted = false;
  private level = 1;

  constructor(
    private readonly clock: Clock,
    private readonly send: (request: Request) => void,
  ) {}

  get muted(): boolean {
    return this.isMuted;
  }

  set muted(muted: boolean) {
    this.isMuted = muted;
    if (muted) this.close();
  }

  get volume(): number {
    return this.level;
  }

  set volume(volume: number) {
    this.level = Math.min(Math.max(volume, 0), MAX_VOLUME) || 0;
    if (this.speaker) this.speaker.level = this.level;
  }

  setTracks(tracks: AudioTrack[]): void {
    this.tracks = tracks;
    const preferred = tracks.findIndex((track) => track.parameters.get("disposition")?.includes("default"));
    this.trackIndex = Math.max(preferred, 0);
  }

  nextTrack(): void {
    this.close();
    this.problem = undefined;
    this.trackIndex = (this.trackIndex + 1) % Math.max(this.tracks.length, 1);
  }

  take(reply: Extract<Reply, { kind: "sound" | "soundFailed" }>): void {
    if (!this.speaker?.take(reply) || reply.kind !== "soundFailed") return;
    this.problem = `The sound (${this.tracks[this.trackIndex]?.codec}) cannot be played: ${reply.message}.`;
    this.close();
  }

  /** Returns whether the clock may run, as far as the sound is concerned. */
  prepare(): boolean {
    const track = this.tracks[this.trackIndex];
    if (!track || this.isMuted || this.problem) return true;
    if (!this.speaker) {
      this.speaker = new Speaker(track, this.clock, this.send);
      this.speaker.level = this.level;
    }
    return this.speaker.prepare();
  }

  close(): void {
    this.speaker?.close();
    this.speaker = undefined;
  }
}
