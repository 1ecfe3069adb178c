#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "cli/manual.h"

// A thin wrapper around CLI11, with which every tool declares and parses its flags. It keeps CLI11's headers, which are
// slow to compile, out of the tools, and collects the texts for the help, the man page and the shell completion.
namespace rdv::cli {

// Holds the flags of one tool. Names are given as "-o,--output". A flag with an empty help text is hidden.
class CommandLine {
 public:
  // Takes an option's value, and throws Error for a bad one.
  using Setter = std::function<void(const std::string& value)>;

  CommandLine(std::string usage, std::string examples, ArgumentKind arguments = ArgumentKind::kFiles);
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;
  ~CommandLine();

  // Starts a section of the help with the next flag.
  void section(std::string heading);
  // A flag takes no value and sets `value` to true or calls `given`. An option passes its value to `set`.
  void flag(const std::string& names, const std::string& help, bool& value);
  void flag(const std::string& names, const std::string& help, std::function<void()> given);
  void option(const std::string& names, const std::string& valueName, const std::string& help, Setter set);
  // Adds an option that may be given several times. `set` runs for each. If `valueName` is in brackets, the value may
  // be left out, and is then empty.
  void repeatable(const std::string& name, const std::string& valueName, const std::string& help, const Setter& set);
  // These two tell the shell how to complete the value of the option added last. Spaces separate the `choices`.
  void completeWith(std::string choices);
  void completeWithFiles();
  // Adds a section on the keyboard to the man page.
  void describeKeys(KeyDescriptions keys);
  // `excludes` forbids `name` together with any of `others`, and `needs` forbids it without `other`.
  void excludes(const std::string& name, std::initializer_list<const char*> others);
  void needs(const std::string& name, const std::string& other);

  // Returns the arguments that are not flags. Throws ErrorKind::kUsage.
  std::vector<std::string> parse(int argc, const char* const* argv);
  // Returns the text that --help, --help-man or --help-bash has asked for, or an empty string if none was given.
  [[nodiscard]] std::string help() const;

 private:
  // Returns the setter with the flag's name before each of its errors.
  static Setter namingErrors(std::string name, Setter set);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv::cli
