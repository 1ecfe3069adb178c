#include "capture/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/strings.h"

namespace rdv::capture {
namespace {

constexpr int kCannotRun = 126;
constexpr int kNotFound = 127;
constexpr int kSignalBase = 128;

// Returns the null-terminated array that posix_spawn takes for arguments and for the environment.
std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

std::vector<std::string> environmentWith(const Tags& variables) {
  std::vector<std::string> lines;
  for (char** line = environ; *line != nullptr; ++line) lines.emplace_back(*line);
  for (const auto& [name, value] : variables) {
    const std::string start = name + "=";
    std::erase_if(lines, [&](const std::string& line) { return line.starts_with(start); });
    lines.push_back(start + value);
  }
  return lines;
}

// Returns 0 if the file may be executed, and otherwise the errno that execve would give.
int executeError(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || faccessat(AT_FDCWD, path.c_str(), X_OK, AT_EACCESS) != 0) return errno;
  return S_ISREG(status.st_mode) ? 0 : EACCES;
}

// Also checks the interpreter that a script names after "#!", since execve fails if that one is missing.
int programError(const std::string& path) {
  if (const int error = executeError(path); error != 0) return error;
  constexpr size_t kShebangBytes = 256;  // The kernel reads no more of a script.
  std::string start(kShebangBytes, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  const size_t first = start.find_first_not_of(" \t", 2);
  const size_t end = start.find_first_of(std::string_view(" \t\n\0", 4), first);
  const bool namesInterpreter = start.starts_with("#!") && end != std::string::npos && end > first;
  return namesInterpreter ? executeError(start.substr(first, end - first)) : 0;
}

// Searches PATH as posix_spawnp does, and returns 0 or the errno with which that would fail.
int predictSpawnError(const std::string& name) {
  if (name.empty() || name.find('/') != std::string::npos) return programError(name);
  const char* path = std::getenv("PATH");
  int result = ENOENT;
  for (const std::string_view folder : splitAt(path == nullptr ? "/bin:/usr/bin" : path, ':')) {
    const int error = programError(std::filesystem::path(folder) / name);
    if (error == 0) return 0;
    if (error == EACCES) result = error;
  }
  return result;
}

}  // namespace

void Command::start(const Tags& variables) {
  if (!given() || process_ || status_) return;
  // If our parent left this signal ignored, the system would discard the child's exit status.
  std::signal(SIGCHLD, SIG_DFL);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (outputToError_) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  // The command must not inherit the signals that rdvrec blocks or ignores.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  for (const int number : {SIGPIPE, SIGXFSZ}) sigaddset(&signals, number);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  std::vector<std::string> environment = environmentWith(variables);
  pid_t process = 0;
  int error = posix_spawnp(&process, name().c_str(), &actions, &attributes, pointersTo(words_).data(),
                           pointersTo(environment).data());
  if (error == ENOEXEC) {  // A script without a "#!" line is given to the shell, as `env` does.
    std::vector<std::string> words{"sh", "-c", R"(exec "$0" "$@")"};
    words.insert(words.end(), words_.begin(), words_.end());
    error = posix_spawn(&process, "/bin/sh", &actions, &attributes, pointersTo(words).data(),
                        pointersTo(environment).data());
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) {
    process_ = process;
    return;
  }
  fail(error);
}

void Command::check() {
  if (const int error = given() ? predictSpawnError(name()) : 0; error != 0) fail(error);
  if (failure_) throw Error(*failure_);
}

void Command::fail(int error) {
  status_ = error == ENOENT ? kNotFound : kCannotRun;
  failure_ = systemError("run", error).inFile(name());
}

bool Command::running() {
  int state = 0;
  if (process_ && waitpid(*process_, &state, WNOHANG) == *process_) {
    status_ = WIFSIGNALED(state) ? kSignalBase + WTERMSIG(state) : WEXITSTATUS(state);
    process_.reset();
  }
  return process_.has_value();
}

void Command::signal(int number) {
  if (running()) kill(*process_, number);
}

}  // namespace rdv::capture
