// Converts plain PCM to floats, which browsers' own decoders do for only some of its formats.

type Channels = Float32Array<ArrayBuffer>[];

/** Returns a converter for a codec name such as "pcm_s24le", or nothing if the codec is not interleaved linear PCM. */
export function pcmConverter(codec: string, channelCount: number): ((data: Uint8Array) => Channels) | undefined {
  const match = /^pcm_([suf])(8|16|24|32|64)(le|be)?$/.exec(codec);
  if (!match) return undefined;
  const [, type, bits, order] = match;
  const size = Number(bits) / 8;
  const little = order !== "be";

  const sampleAt = (view: DataView, at: number): number => {
    if (type === "f") return size === 4 ? view.getFloat32(at, little) : view.getFloat64(at, little);
    let fraction = 0; // from 0 to 1, built from the lowest byte up
    for (let byte = 0; byte < size; ++byte) {
      fraction = (fraction + view.getUint8(at + (little ? byte : size - 1 - byte))) / 256;
    }
    return 2 * fraction - (type === "u" ? 1 : fraction < 0.5 ? 0 : 2);
  };

  return (data) => {
    const view = new DataView(data.buffer, data.byteOffset, data.length);
    const length = Math.floor(data.length / size / channelCount);
    return Array.from({ length: channelCount }, (_, channel) =>
      new Float32Array(length).map((_, i) => sampleAt(view, (i * channelCount + channel) * size)),
    );
  };
}
