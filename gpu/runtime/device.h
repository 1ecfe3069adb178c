#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/picture/picture.h"

// Finds and selects CUDA devices, and allocates and copies their memory. It needs no CUDA header, so every layer can
// use it. In a build without CUDA, absent.cpp implements it instead of device.cpp.
namespace rdv::gpu {

struct DeviceInfo {
  int index = 0;
  std::string name;
  size_t memoryBytes = 0;
};

struct Inventory {
  std::vector<DeviceInfo> devices;
  std::string whyNone;  // the cause, if there is no device
};

// Starts the driver, which takes about a quarter of a second.
Inventory findDevices();

// Makes the device current on this thread. Throws ErrorKind::kFailed with the cause if it cannot run our kernels.
void useDevice(int index);

// Makes a device that has been used before current again, so that what lives on it can be freed there.
void selectDevice(int index) noexcept;

// Returns the size of a device's memory. Throws as useDevice does.
size_t memoryBytesOf(int index);

// Waits until the current device has done all the work that any stream of this process has been given.
void waitForDevice();

// Returns the device that this memory is on. Throws ErrorKind::kUsage if it is not device memory.
int deviceOfPointer(const void* memory);

// These are allocators for Picture, and neither zeroes the memory. Device memory is on the current device. They throw
// ErrorKind::kFailed.
Block allocatePinned(size_t bytes);
Block allocateDevice(size_t bytes);

// These copy between any two kinds of memory, and return when the bytes have arrived.
void copyBytes(void* to, const void* from, size_t bytes);
void copyRows(void* to, size_t toStride, const void* from, size_t fromStride, size_t rowBytes, size_t rows);

}  // namespace rdv::gpu
