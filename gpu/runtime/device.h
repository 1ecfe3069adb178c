#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/picture.h"

// The part of the GPU layer that needs no CUDA header and exists in every build.
namespace rdv::gpu {

struct DeviceInfo {
  int index = 0;
  std::string name;
  size_t memoryBytes = 0;
};

struct Inventory {
  std::vector<DeviceInfo> devices;
  std::string whyNone;  // the cause, where there is no device
};

// Starts the driver, which takes about a quarter of a second.
Inventory findDevices();

// Makes the device current on this thread. Throws ErrorKind::kFailed with the cause if it cannot run our kernels.
void useDevice(int index);

// Makes a device that has been used before current again, so that what lives on it can be freed there.
void selectDevice(int index) noexcept;

// The device whose memory this is. Throws ErrorKind::kUsage if it is none's.
int deviceHolding(const void* memory);

// Allocators for Picture. They throw ErrorKind::kFailed; device memory is on the current device. Neither zeroes.
Block allocatePinned(size_t bytes);
Block allocateDevice(size_t bytes);

// Between any two kinds of memory. Returns when the bytes have arrived.
void copyBytes(void* to, const void* from, size_t bytes);
void copyRows(void* to, size_t toStride, const void* from, size_t fromStride, size_t rowBytes, size_t rows);
}  // namespace rdv::gpu
