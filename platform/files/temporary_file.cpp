#include "platform/files/temporary_file.h"

#include <cstdlib>
#include <filesystem>
#include <string>

namespace rdv {

Descriptor makeTemporaryFile() {
  std::error_code failure;
  std::string name = std::filesystem::temp_directory_path(failure) / "rdv-XXXXXX";
  if (failure) throw systemError("use the folder for temporary files", failure.value());
  Descriptor file(mkostemp(name.data(), O_CLOEXEC), "make a temporary file");
  unlink(name.c_str());
  return file;
}

}  // namespace rdv
