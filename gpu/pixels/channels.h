#pragma once

#include "core/picture/samples.h"

// Takes the samples of one channel out of a decoded picture without leaving the device.
namespace rdv::gpu {

// Returns whether the channel is one plain field in each word of a plane.
inline bool canExtractChannel(const SampleChannel& channel) {
  return channel.fields.size() == 1 && !channel.usesPalette && !channel.inverted;
}

// Row y of the samples, which have 1 or 2 bytes each, goes to `rows + y * stride`. This returns when all are written.
void extractChannel(const PictureFormat& format, const PictureView& picture, const SampleChannel& channel,
                    int sampleBytes, uint8_t* rows, ptrdiff_t stride);

}  // namespace rdv::gpu
