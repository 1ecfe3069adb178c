#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

// Decides who may read and write the files and folders that the tools create.
namespace rdv {

// What all sources of an output allow to users other than its owner. A copy gets no more than that.
class AccessLimit {
 public:
  // Allows nothing to other users. This is the limit of a recording.
  static AccessLimit ownerOnly();

  // Narrows the limit to what a file, a folder, an image sequence or standard input ("-") allows. A source whose
  // readers cannot be told from its mode, such as a pipe or a file with an ACL, allows nothing.
  void addSource(const std::string& path);

  // Return the mode with which to create a file or a folder in `parent`. The umask narrows it further.
  [[nodiscard]] mode_t fileMode(const std::string& parent) const;
  [[nodiscard]] mode_t folderMode(const std::string& parent) const;

 private:
  void addFile(const std::string& path);
  void forgetGroup();

  // Both hold a read bit (4) and a write bit (2).
  mode_t group_ = 06;
  mode_t others_ = 06;
  std::optional<gid_t> groupId_;
};

// Gives a new file, which only its owner can open so far, the owner, group, ACL and mode of the file that it will
// replace. Throws ErrorKind::kFailed if this user cannot do that.
void copyOwnership(const std::string& replaced, int descriptor);

}  // namespace rdv
