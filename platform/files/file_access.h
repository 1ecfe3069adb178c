#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

// Decides who may read and write the files and folders that the tools create, so that an output never exposes a private
// source. OutputFile and makeFolders take their modes from here.
namespace rdv {

// Holds the permissions that all sources of an output grant to the group and to others. The output gets no more.
class AccessLimit {
 public:
  // Returns a limit that allows nothing to other users. Recordings get this one.
  static AccessLimit ownerOnly();

  // Narrows the limit to what a file, a folder, an image sequence or standard input ("-") allows. A source whose
  // readers cannot be told from its mode, such as a pipe or a file with an ACL, allows nothing.
  void addSource(const std::string& path);

  // These return the mode with which to create a file or a folder in `parent`. The umask narrows it further.
  [[nodiscard]] mode_t fileMode(const std::string& parent) const;
  [[nodiscard]] mode_t folderMode(const std::string& parent) const;

 private:
  void addFile(const std::string& path);
  void forgetGroup();

  // Both hold a read bit (4) and a write bit (2).
  mode_t group_ = 06;
  mode_t others_ = 06;
  std::optional<gid_t> groupId_;  // the group to which `group_` applies; empty until a source is added
};

// Gives a new file, which only its owner can open so far, the owner, group, ACL and mode of the file that it will
// replace. Throws ErrorKind::kFailed if this user cannot do that.
void copyOwnership(const std::string& replaced, int descriptor);

}  // namespace rdv
