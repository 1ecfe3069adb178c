#pragma once

#include <memory>
#include <string>

#include "api/rdv.h"
#include "core/io.h"

// The places from which a reader can take its bytes. All of them can seek.
namespace rdv::api {

// An error in opening the path names the file. Errors in reading from any of these sources do not.
std::unique_ptr<ByteSource> openFileSource(const std::string& path);
std::unique_ptr<ByteSource> openMemorySource(const void* bytes, size_t size);
std::unique_ptr<ByteSource> openCallbackSource(rdv_read_callback read, void* user, int64_t size);

}  // namespace rdv::api
