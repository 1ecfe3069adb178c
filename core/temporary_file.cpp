#include "core/temporary_file.h"

#include <cstdlib>
#include <filesystem>
#include <string>

namespace rdv {

Descriptor makeTemporaryFile() {
  std::string name = std::filesystem::temp_directory_path() / "rdv-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC), "make a temporary file");
  unlink(name.c_str());
  return file;
}

}  // namespace rdv
