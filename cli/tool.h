#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command_line.h"
#include "pipeline/context.h"
#include "stream/stream_encoder.h"

// What the tools have in common: their exit codes, the flags that several of them take, and the handling of errors in
// `main`. docs/commands.md describes the behaviour.
namespace rdv::cli {

inline constexpr int kExitOk = 0;
inline constexpr int kExitFailed = 1;  // something could not be read, written or run
inline constexpr int kExitUsage = 2;
inline constexpr int kExitBadData = 3;       // the data is damaged or unfinished, or does not match
inline constexpr int kExitBrokenPipe = 141;  // 128 + SIGPIPE, as a shell reports for any other program

int exitCodeFor(ErrorKind kind);

// Returns the text that --version prints.
std::string versionText(const std::string& tool);

// The values of the flags that the tools share. A tool sets `readsFiles` and `defaultInput` itself, before it parses.
struct CommonFlags {
  RuntimeOptions runtime;
  int parallelJobs = 0;      // the value of --at-once; 0 lets runBatch choose
  bool readsFiles = true;    // the tool needs an input, and takes --max-memory
  std::string defaultInput;  // used if no input is named
  std::string token;         // the token that was cut off a live address; see cli/token.h
  bool recursive = false;
  bool force = false;
  bool json = false;
  bool quiet = false;
  bool verbose = false;
};

// Adds the common flags after the tool's own, and parses the command line. Returns the positional arguments, or nothing
// if it has answered --help or --version.
std::optional<std::vector<std::string>> parseCommon(const std::string& tool, CommandLine& line, CommonFlags& flags,
                                                    int argc, const char* const* argv);

// Adds -c, -e, --keyint and --seek-time.
void addEncoderFlags(CommandLine& line, EncoderOptions& options);

// Adds -r, --skip-existing and --at-once.
void addBatchFlags(CommandLine& line, CommonFlags& flags, bool& skipExisting);

// Sets the process up and runs `body`, which is the whole tool. Prints any error that it throws, and returns the exit
// code.
int runTool(const std::string& tool, const std::function<int()>& body);

}  // namespace rdv::cli
