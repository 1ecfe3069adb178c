#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "cli/manual.h"

namespace rdv::cli {

// The flags of one tool. Names are given as "-o,--output". A flag without help is hidden.
class CommandLine {
 public:
  // Takes an option's value, and throws Error for a bad one.
  using Setter = std::function<void(const std::string& value)>;

  CommandLine(std::string usage, std::string examples, Arguments arguments = Arguments::kFiles);
  CommandLine(const CommandLine&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;
  ~CommandLine();

  void flag(const std::string& names, const std::string& help, bool& value);
  void option(const std::string& names, const std::string& valueName, const std::string& help, Setter set);
  // `set` runs each time that it is given, with an empty value where none follows.
  void repeatable(const std::string& name, const std::string& valueName, const std::string& help, const Setter& set);
  // Values of the option added last, with spaces between, for the shell to complete.
  void suggest(std::string choices);
  void suggestFiles();
  void describeKeys(KeyTexts keys);
  // `name` cannot be given with any of `others`, or without `other`.
  void excludes(const std::string& name, std::initializer_list<const char*> others);
  void needs(const std::string& name, const std::string& other);

  // Returns the arguments that are not flags. Throws ErrorKind::kUsage.
  std::vector<std::string> parse(int argc, const char* const* argv);
  // What --help, --help-man or --help-bash has asked for, or nothing.
  [[nodiscard]] std::string help() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv::cli
