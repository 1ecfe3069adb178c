// Plays sound faster or slower at its own pitch, by waveform-similarity overlap-add (WSOLA). The output is a row of
// short grains of the input. Each grain is taken from near the place that the speed asks for, at the offset where it
// best continues the grain before it, and the two are cross-faded.

import type { Channels, SoundBuffer } from "./sound_buffer";

const GRAIN_SECONDS = 0.025;
const SEARCH_STRIDE = 4; // The search compares only every fourth sample, at every second offset.

function bestOffset(wanted: Float32Array, candidates: Float32Array): number {
  let best = 0;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (let offset = 0; offset + wanted.length <= candidates.length; offset += SEARCH_STRIDE / 2) {
    let product = 0;
    let energy = 1e-9;
    for (let i = 0; i < wanted.length; i += SEARCH_STRIDE) {
      const sample = candidates[offset + i] ?? 0;
      product += sample * (wanted[i] ?? 0);
      energy += sample * sample;
    }
    const score = product / Math.sqrt(energy);
    if (score > bestScore) [best, bestScore] = [offset, score];
  }
  return best;
}

export class Tempo {
  private readonly grain: number; // in samples
  private continuation: number; // where the input goes on after the last grain

  /** `position` is that of the next output sample in the input. */
  constructor(
    private readonly input: SoundBuffer,
    private readonly speed: number,
    public position: number,
  ) {
    this.grain = Math.round(GRAIN_SECONDS * input.sampleRate);
    this.continuation = position;
  }

  /** Returns the next few grains. At normal speed they are exactly the input. */
  next(grains: number): Channels {
    const { input, grain } = this;
    const output = input.read(this.continuation, grains * grain);
    if (this.speed === 1) {
      this.continuation += grains * grain;
      this.position = this.continuation;
      return output;
    }
    for (let at = 0; at < grains * grain; at += grain, this.position += grain * this.speed) {
      const searchStart = Math.round(this.position - grain / 2);
      const old = input.read(this.continuation, grain);
      const candidates = input.read(searchStart, 2 * grain);
      const offset = old[0] && candidates[0] ? bestOffset(old[0], candidates[0]) : 0;
      output.forEach((samples, channel) => {
        for (let i = 0; i < grain; ++i) {
          const fading = old[channel]?.[i] ?? 0;
          samples[at + i] = fading + (i / grain) * ((candidates[channel]?.[offset + i] ?? 0) - fading);
        }
      });
      this.continuation = searchStart + offset + grain;
    }
    return output;
  }
}
