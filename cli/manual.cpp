#include "cli/manual.h"

#include <fmt/format.h>

#include <string_view>

namespace rdv::cli {
namespace {

constexpr int kNameColumns = 25;  // the width of the column of flag names in --help
constexpr std::string_view kUsagePrefix = "Usage: ";

// These are pieces of a Bash completion function, in which $2 is the word at the cursor and $3 the word before it.
constexpr const char* kOfferFiles = "compopt -o default";
constexpr const char* kOfferRdvFiles = R"sh(compopt -o filenames
    mapfile -t COMPREPLY < <(compgen -d -- "$2"; compgen -f -X '!*.[rR][dD][vV]' -- "$2"))sh";
constexpr const char* kOfferCommand = R"sh(  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
    compopt -o default -o filenames
    [[ $3 != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$2")
    return
  fi
)sh";

// Returns the shell code that completes a positional argument.
const char* completionFor(ArgumentKind arguments) {
  if (arguments == ArgumentKind::kCommand) return "words=$flags";  // a command comes only after "--"
  return arguments == ArgumentKind::kRdvFiles ? kOfferRdvFiles : kOfferFiles;
}

std::string replaceAll(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char letter : text) letter == from ? result += to : result += letter;
  return result;
}

std::string toolName(const Manual& manual) {
  return manual.usage.substr(kUsagePrefix.size(), manual.usage.find(' ', kUsagePrefix.size()) - kUsagePrefix.size());
}

// Escapes text for a man page. It starts with the zero-width "\&", as roff takes a leading dot for a request.
std::string escapeForRoff(std::string_view text) {
  return "\\&" + replaceAll(replaceAll(text, '\\', "\\e"), '-', "\\-");
}

}  // namespace

std::string helpText(const Manual& manual) {
  std::string lines;
  for (const FlagHelp& flag : manual.flags) {
    if (!flag.heading.empty()) lines += flag.heading + ":\n";
    lines +=
        fmt::format("  {:<{}} {}\n", replaceAll(flag.names, ',', ", ") + " " + flag.valueName, kNameColumns, flag.help);
  }
  return fmt::format("{}\n\n{}\nExamples:\n{}", manual.usage, lines, manual.examples);
}

std::string manPage(const Manual& manual) {
  // The usage starts with one line for each way to call the tool. Those after the first are indented.
  size_t newline = manual.usage.find('\n');
  while (manual.usage[newline + 1] == ' ') newline = manual.usage.find('\n', newline + 1);
  const std::string sentences = manual.usage.substr(newline + 1);
  std::string flags;
  for (const FlagHelp& flag : manual.flags) {
    if (!flag.heading.empty()) flags += fmt::format(".SS {}\n", flag.heading);
    flags += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", escapeForRoff(replaceAll(flag.names, ',', ", ")),
                         escapeForRoff(flag.valueName), escapeForRoff(flag.help));
  }
  std::string keys = manual.keys.empty() ? "" : ".SH KEYS\n";
  for (const auto& [key, effect] : manual.keys)
    keys += fmt::format(".TP\n\\fB{}\\fR\n{}\n", escapeForRoff(key), escapeForRoff(effect));
  const std::string firstSentence = sentences.substr(0, (replaceAll(sentences, '\n', " ") + " ").find(". "));
  const std::string summary = escapeForRoff(firstSentence).substr(2);  // without the leading "\&"
  std::string synopsis = manual.usage.substr(kUsagePrefix.size(), newline - kUsagePrefix.size());
  for (size_t at = 0; (at = synopsis.find("\n ")) != std::string::npos;) synopsis.erase(at + 1, 1);
  return fmt::format(R"(.TH {0} 1 "" "rdv {1}"
.SH NAME
{0} \- {2}
.SH SYNOPSIS
{3}
.SH DESCRIPTION
{4}
.SH OPTIONS
{5}.SH EXIT STATUS
0 when done, 1 if it could not read, write or run, 2 for wrong usage, and 3 for damaged or unfinished data or a mismatch.
With a command, rdvrec exits as that does, or with 125 if only the recording failed.
.SH EXAMPLES
.nf
{6}.fi
.SH SEE ALSO
.BR rdvrec (1),
.BR rdvenc (1),
.BR rdvplay (1),
.BR rdvdec (1),
.BR rdvbench (1),
and the manual in share/doc/rdv.
)",
                     toolName(manual), RDV_VERSION, summary, replaceAll(escapeForRoff(synopsis), '\n', "\n.br\n"),
                     escapeForRoff(sentences), flags + keys, escapeForRoff(manual.examples));
}

std::string bashCompletion(const Manual& manual) {
  std::string names;
  std::string values;
  for (const FlagHelp& flag : manual.flags) {
    names += replaceAll(flag.names, ',', " ") + " ";
    if (flag.valueName.empty()) continue;
    const std::string offer = flag.takesFile ? kOfferFiles : fmt::format("words='{}'", flag.choices);
    values += fmt::format("  {}) {} ;;\n", replaceAll(flag.names, ',', " | "), offer);
  }
  // The shell splits --flag=value into three words.
  return fmt::format(R"sh(_{0}() {{
  local flag=$3 words= flags='{1}--help'
  COMPREPLY=()
{2}  if [[ $flag == = ]]; then flag=${{COMP_WORDS[COMP_CWORD - 2]}}; elif [[ $2 == -* ]]; then flag=-; fi
  case $flag in
  -) words=$flags ;;
{3}  *) {4} ;;
  esac
  [[ -z $words ]] || mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -F _{0} {0}
)sh",
                     toolName(manual), names, manual.arguments == ArgumentKind::kCommand ? kOfferCommand : "", values,
                     completionFor(manual.arguments));
}

}  // namespace rdv::cli
