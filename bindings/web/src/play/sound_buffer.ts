// Holds the few seconds of decoded sound around the playhead. Positions count samples from the first frame.

import type { SoundBlock } from "../protocol";

export type Channels = Float32Array<ArrayBuffer>[];

// This is for the rare track whose rate changes, or is one that an AudioContext cannot have.
function resampled(samples: Float32Array<ArrayBuffer>, ratio: number): Float32Array<ArrayBuffer> {
  if (ratio === 1) return samples;
  return new Float32Array(Math.ceil(samples.length * ratio)).map((_, i) => {
    const left = Math.floor(i / ratio);
    const value = samples[left] ?? 0;
    return value + (i / ratio - left) * ((samples[left + 1] ?? value) - value);
  });
}

export class SoundBuffer {
  private channelCount = 1;
  private blocks: { start: number; end: number; channels: Channels }[] = [];

  constructor(readonly sampleRate: number) {}

  add(block: SoundBlock): void {
    const channels = block.channels.map((samples) => resampled(samples, this.sampleRate / block.sampleRate));
    const stated = block.start * this.sampleRate;
    // Two blocks that touch must not be rounded apart.
    const lastEnd = this.blocks.at(-1)?.end ?? Number.NaN;
    const start = Math.abs(stated - lastEnd) < 1 ? lastEnd : Math.round(stated);
    this.blocks.push({ start, end: start + (channels[0]?.length ?? 0), channels });
    this.channelCount = Math.max(this.channelCount, channels.length);
  }

  /** Returns silence wherever there is no block. */
  read(start: number, length: number): Channels {
    const result = Array.from({ length: this.channelCount }, () => new Float32Array(length));
    for (const block of this.blocks) {
      const from = Math.max(start, block.start);
      const to = Math.min(start + length, block.end);
      if (from >= to) continue;
      result.forEach((samples, channel) => {
        const source = block.channels[block.channels.length === 1 ? 0 : channel];
        if (source) samples.set(source.subarray(from - block.start, to - block.start), from - start);
      });
    }
    return result;
  }

  forgetBefore(position: number): void {
    this.blocks = this.blocks.filter((block) => block.end > position);
  }
}
