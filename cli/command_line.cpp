#include "cli/command_line.h"

#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <utility>

#include "cli/usage_hints.h"
#include "core/error.h"
#include "core/strings.h"

namespace rdv::cli {
namespace {

// Puts "./" before a file name such as "-clip.mkv", so that it is not parsed as a flag. No flag has a dot in it, so
// such an argument is a file if there is one of that name.
std::string protectFileName(const std::string& text) {
  const bool file = text.starts_with('-') && text.find('.') != std::string::npos && access(text.c_str(), F_OK) == 0;
  return file ? "./" + text : text;
}

}  // namespace

struct CommandLine::State {
  CLI::App app;
  Manual manual;
  std::string (*formatHelp)(const Manual&) = nullptr;  // set by the help flag that was given, if any
  std::vector<std::string> arguments;
  std::string nextHeading;

  void addToManual(const std::string& names, const std::string& valueName, const std::string& help) {
    if (!help.empty())
      manual.flags.push_back(
          {.names = names, .valueName = valueName, .help = help, .heading = std::exchange(nextHeading, {})});
  }

  // Returns "; did you mean FLAG?" if an argument that the parser did not recognise is close to a known flag.
  [[nodiscard]] std::string suggestion() const {
    std::vector<std::string> known{"--help"};
    for (const FlagHelp& flag : manual.flags) known.emplace_back(splitAt(flag.names, ',').back());
    for (const std::string& argument : app.remaining()) {
      const std::string flag = argument.substr(0, argument.find('='));
      const std::string nearest = flag.starts_with("--") && flag != "--" ? nearestFlag(flag, known) : "";
      if (!nearest.empty()) return "; did you mean " + nearest + "?";
    }
    return "";
  }
};

CommandLine::CommandLine(std::string usage, std::string examples, ArgumentKind arguments)
    : state_(std::make_unique<State>()) {
  state_->manual = {.usage = std::move(usage), .examples = std::move(examples), .arguments = arguments};
  state_->app.set_help_flag();
  for (const auto& [names, formatter] :
       {std::pair{"-h,--help", &helpText}, {"--help-man", manPage}, {"--help-bash", bashCompletion}}) {
    state_->app.add_flag_callback(names, [state = state_.get(), chosen = formatter] { state->formatHelp = chosen; });
  }
  state_->app.add_option("INPUT", state_->arguments);
}

CommandLine::~CommandLine() = default;

void CommandLine::section(std::string heading) { state_->nextHeading = std::move(heading); }

void CommandLine::flag(const std::string& names, const std::string& help, bool& value) {
  flag(names, help, [&value] { value = true; });
}

void CommandLine::flag(const std::string& names, const std::string& help, std::function<void()> given) {
  state_->app.add_flag_callback(names, std::move(given));
  state_->addToManual(names, "", help);
}

CommandLine::Setter CommandLine::namingErrors(std::string name, Setter set) {
  return [name = std::move(name), set = std::move(set)](const std::string& value) {
    try {
      set(value);
    } catch (const Error& error) {
      throw Error(ErrorKind::kUsage, name + ": " + error.cause());
    }
  };
}

void CommandLine::option(const std::string& names, const std::string& valueName, const std::string& help, Setter set) {
  state_->app.add_option_function<std::string>(names, namingErrors(names.substr(names.rfind(',') + 1), std::move(set)));
  state_->addToManual(names, valueName, help);
}

void CommandLine::repeatable(const std::string& name, const std::string& valueName, const std::string& help,
                             const Setter& set) {
  state_->app.add_option_function<std::string>(name, namingErrors(name, set))
      ->expected(valueName.starts_with('[') ? 0 : 1, 1)
      ->trigger_on_parse();
  state_->addToManual(name, valueName, help);
}

void CommandLine::completeWith(std::string choices) { state_->manual.flags.back().choices = std::move(choices); }

void CommandLine::completeWithFiles() { state_->manual.flags.back().takesFile = true; }

void CommandLine::describeKeys(KeyDescriptions keys) { state_->manual.keys = std::move(keys); }

void CommandLine::excludes(const std::string& name, std::initializer_list<const char*> others) {
  for (const char* other : others) state_->app.get_option(name)->excludes(state_->app.get_option(other));
}

void CommandLine::needs(const std::string& name, const std::string& other) {
  state_->app.get_option(name)->needs(state_->app.get_option(other));
}

std::vector<std::string> CommandLine::parse(int argc, const char* const* argv) {
  // CLI11 takes a vector of arguments from its back.
  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i) reversed.push_back(protectFileName(argv[i]));
  try {
    state_->app.parse(reversed);
  } catch (const CLI::ExtrasError& error) {
    throw Error(ErrorKind::kUsage, error.what() + state_->suggestion());
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorKind::kUsage, error.what());
  }
  return state_->arguments;
}

std::string CommandLine::help() const {
  return state_->formatHelp == nullptr ? "" : state_->formatHelp(state_->manual);
}

}  // namespace rdv::cli
