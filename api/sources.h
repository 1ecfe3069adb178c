#pragma once

#include <memory>
#include <string>

#include "api/rdv.h"
#include "core/io.h"

// The places from which a reader can take its bytes. All of them can seek.
namespace rdv::api {

// Only the errors of opening a path name the file.
std::unique_ptr<ByteSource> openFileSource(const std::string& path);
std::unique_ptr<ByteSource> openMemorySource(const void* bytes, size_t size);
std::unique_ptr<ByteSource> openCallbackSource(rdv_read_callback read, void* user, int64_t size);

}  // namespace rdv::api
