// Plays one audio track in step with the clock. The worker decodes a little ahead, and this schedules short buffers
// that follow each other to the sample. While they play, the clock is corrected to what is being heard.

import type { AudioTrack, Reply, Request } from "../protocol";
import type { Clock } from "./clock";
import { SoundBuffer } from "./sound_buffer";
import { Tempo } from "./tempo";

const MIN_SPEED = 0.25;
const MAX_SPEED = 4;
const GRAINS_PER_BUFFER = 4;
// All of these are in seconds.
const DECODED_AHEAD = 2;
const SCHEDULED_AHEAD = 0.5;
const START_DELAY = 0.05;
const MAX_DRIFT = 0.015;
const NEEDED_AHEAD = 0.15; // One buffer reads this much of the input at normal speed.

let lastStream = 0;

/** A stretch of sound that plays without a break. */
interface Run {
  tempo: Tempo;
  output: GainNode;
  startTime: number; // in the recording
  startSample: number; // on the context's clock
  nextSample: number;
}

export class Speaker {
  private readonly context: AudioContext;
  private readonly volume: GainNode;
  private buffer: SoundBuffer;
  private run: Run | undefined;
  private decodedFrom = Number.POSITIVE_INFINITY;
  private decodedUntil = 0;
  private askedUntil = 0;
  private stream = 0;

  constructor(
    private readonly track: AudioTrack,
    private readonly clock: Clock,
    private readonly send: (request: Request) => void,
  ) {
    // With the track's own rate the browser resamples the whole output, and not each buffer with a click at its ends.
    const rate = Number(track.parameters.get("sample_rate"));
    this.context = new AudioContext({ sampleRate: rate >= 8000 && rate <= 96000 ? rate : 48000 });
    this.volume = new GainNode(this.context);
    this.volume.connect(this.context.destination);
    this.buffer = new SoundBuffer(this.context.sampleRate);
  }

  set level(level: number) {
    this.volume.gain.value = level;
  }

  /** Returns false if the reply belongs to an earlier stream. */
  take(reply: Extract<Reply, { kind: "sound" | "soundFailed" }>): boolean {
    if (reply.stream !== this.stream) return false;
    if (reply.kind === "soundFailed") return true;
    for (const block of reply.blocks) this.buffer.add(block);
    this.decodedUntil = reply.until;
    return true;
  }

  /** Asks the worker for the sound at the clock's time, and returns whether enough of it is there to play. */
  prepare(): boolean {
    const { time, speed } = this.clock;
    if (!this.audible) return true;
    if (time < this.decodedFrom || time > Math.max(this.askedUntil, this.decodedUntil)) {
      this.stream = ++lastStream;
      this.buffer = new SoundBuffer(this.context.sampleRate);
      this.decodedFrom = this.decodedUntil = this.askedUntil = time;
      this.interrupt();
      this.send({ kind: "startSound", stream: this.stream, track: this.track, from: time });
    }
    const scale = Math.max(speed, 1);
    if (this.askedUntil < time + (DECODED_AHEAD * scale * 3) / 4) {
      this.askedUntil = time + DECODED_AHEAD * scale;
      this.send({ kind: "needSound", stream: this.stream, until: this.askedUntil });
      this.decodedFrom = Math.max(this.decodedFrom, time - scale);
      this.buffer.forgetBefore(this.decodedFrom * this.buffer.sampleRate);
    }
    return this.decodedUntil >= time + 2 * NEEDED_AHEAD * scale;
  }

  /** Is called often while the clock runs. */
  feed(): void {
    const { context, clock } = this;
    const rate = context.sampleRate;
    // A browser keeps the context suspended until the user has touched the page, and the picture then plays alone.
    const silent = !this.audible || context.state !== "running";
    if (silent || (this.run && this.run.nextSample < context.currentTime * rate)) this.interrupt();
    if (silent) return;
    this.run ??= this.startRun();
    const { run } = this;
    while (
      run.nextSample < (context.currentTime + SCHEDULED_AHEAD) * rate &&
      run.tempo.position / rate + NEEDED_AHEAD * Math.max(clock.speed, 1) <= this.decodedUntil
    ) {
      this.schedule(run);
    }
    // The clock stands until the first sample is heard.
    const heard = run.startTime + Math.max(this.heardContextTime() - run.startSample / rate, 0) * clock.speed;
    if (Math.abs(heard - clock.time) > MAX_DRIFT * clock.speed) clock.time = Math.max(heard, this.decodedFrom);
  }

  /** Silences what is scheduled. It must be called whenever the clock stops, jumps or changes its speed. */
  interrupt(): void {
    this.run?.output.disconnect();
    this.run = undefined;
  }

  resume(): void {
    this.context.resume().catch(() => {}); // It fails only if the context is closed meanwhile.
  }

  /** A running context keeps a thread busy even when it is silent. */
  suspend(): void {
    this.interrupt();
    this.context.suspend().catch(() => {});
  }

  close(): void {
    void this.context.close();
  }

  private get audible(): boolean {
    return this.clock.speed >= MIN_SPEED && this.clock.speed <= MAX_SPEED;
  }

  private heardContextTime(): number {
    const { contextTime = 0, performanceTime = 0 } = this.context.getOutputTimestamp();
    const age = (performance.now() - performanceTime) / 1000;
    // The stamp is stale just after the context has resumed.
    return age < SCHEDULED_AHEAD ? Math.min(contextTime + age, this.context.currentTime) : this.context.currentTime;
  }

  private startRun(): Run {
    const { context, clock } = this;
    const rate = context.sampleRate;
    const startSample = Math.ceil((context.currentTime + START_DELAY) * rate);
    const position = Math.round(clock.time * rate);
    const output = new GainNode(context);
    output.connect(this.volume);
    const tempo = new Tempo(this.buffer, clock.speed, position);
    return { tempo, output, startTime: position / rate, startSample, nextSample: startSample };
  }

  private schedule(run: Run): void {
    const { sampleRate } = this.context;
    const channels = run.tempo.next(GRAINS_PER_BUFFER);
    const length = channels[0]?.length ?? 0;
    const buffer = new AudioBuffer({ length, sampleRate, numberOfChannels: channels.length });
    for (const [channel, samples] of channels.entries()) buffer.copyToChannel(samples, channel);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(run.output);
    source.start(run.nextSample / sampleRate);
    run.nextSample += length;
  }
}
