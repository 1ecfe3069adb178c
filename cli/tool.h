#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command_line.h"
#include "pipeline/context.h"
#include "pipeline/edit/selection.h"
#include "stream/stream_encoder.h"

// What every tool does alike.
namespace rdv::cli {

inline constexpr int kExitOk = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitBadData = 3;
inline constexpr int kExitReaderLeft = 141;  // 128 + SIGPIPE, as a shell reports for any other program

int exitCodeOf(ErrorKind kind);

// The answer to --version.
std::string versionText(const std::string& tool);

struct CommonFlags {
  RuntimeOptions resources;
  int atOnce = 0;            // files of a batch; 0 is as many as pay
  bool readsFiles = true;    // so the tool needs an input, and has the flags for that
  std::string defaultInput;  // is taken if no input is named
  std::string token;         // of an input that is a live address, which has lost it
  bool recursive = false;
  bool force = false;
  bool json = false;
  bool quiet = false;
  bool verbose = false;
};

// Adds the common flags after the tool's own and parses. Returns the other arguments, or nothing
// if --help or --version has been answered.
std::optional<std::vector<std::string>> parseCommon(const std::string& tool, CommandLine& line, CommonFlags& flags,
                                                    int argc, const char* const* argv);

// -c, -e and --keyint.
void addCodingFlags(CommandLine& line, EncoderOptions& coding);

// -r, --skip-existing and --at-once.
void addBatchFlags(CommandLine& line, CommonFlags& flags, bool& skipExisting);

// --from, --to and --frames. With `lists`, --frames takes several ranges.
void addSelectionFlags(CommandLine& line, Selection& selection, bool lists);

// The one handler of errors that end a tool. Returns the exit code.
int runTool(const std::string& tool, const std::function<int()>& body);

}  // namespace rdv::cli
