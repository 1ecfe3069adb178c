#include "cli/manual.h"

#include <fmt/format.h>

#include <string_view>

namespace rdv::cli {
namespace {

constexpr int kNameColumns = 25;
constexpr std::string_view kUsage = "Usage: ";

// Pieces of a completion function, in which $2 is the word at the cursor.
constexpr const char* kOfferFiles = "compopt -o default";
constexpr const char* kOfferRdvFiles = R"sh(compopt -o filenames
    mapfile -t COMPREPLY < <(compgen -d -- "$2"; compgen -f -X '!*.[rR][dD][vV]' -- "$2"))sh";
constexpr const char* kOfferCommand = R"sh(  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
    compopt -o default -o filenames
    [[ $3 != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$2")
    return
  fi
)sh";

const char* offerFor(Arguments arguments) {
  if (arguments == Arguments::kCommand) return "words=$flags";  // a command comes only after "--"
  return arguments == Arguments::kRdvFiles ? kOfferRdvFiles : kOfferFiles;
}

std::string replaced(std::string_view text, char letter, std::string_view by) {
  std::string result;
  for (const char own : text) own == letter ? result += by : result += own;
  return result;
}

std::string toolOf(const Manual& manual) {
  return manual.usage.substr(kUsage.size(), manual.usage.find(' ', kUsage.size()) - kUsage.size());
}

// For a line of its own, which may start with a dot.
std::string roff(std::string_view text) { return "\\&" + replaced(replaced(text, '\\', "\\e"), '-', "\\-"); }

}  // namespace

std::string helpText(const Manual& manual) {
  std::string lines;
  for (const FlagText& flag : manual.flags) {
    lines +=
        fmt::format("  {:<{}} {}\n", replaced(flag.names, ',', ", ") + " " + flag.valueName, kNameColumns, flag.help);
  }
  return fmt::format("{}\n\n{}\nExamples:\n{}", manual.usage, lines, manual.examples);
}

std::string manPage(const Manual& manual) {
  const size_t newline = manual.usage.find('\n');
  const std::string sentences = manual.usage.substr(newline + 1);
  std::string flags;
  for (const FlagText& flag : manual.flags) {
    flags += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(replaced(flag.names, ',', ", ")),
                         roff(flag.valueName), roff(flag.help));
  }
  std::string keys = manual.keys.empty() ? "" : ".SH KEYS\n";
  for (const auto& [key, effect] : manual.keys) keys += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(key), roff(effect));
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
                     toolOf(manual), RDV_VERSION,
                     roff(sentences.substr(0, (replaced(sentences, '\n', " ") + " ").find(". "))).substr(2),
                     roff(manual.usage.substr(kUsage.size(), newline - kUsage.size())), roff(sentences), flags + keys,
                     roff(manual.examples));
}

std::string bashCompletion(const Manual& manual) {
  std::string names;
  std::string values;
  for (const FlagText& flag : manual.flags) {
    names += replaced(flag.names, ',', " ") + " ";
    if (flag.valueName.empty()) continue;
    const std::string offer = flag.takesFile ? kOfferFiles : fmt::format("words='{}'", flag.choices);
    values += fmt::format("  {}) {} ;;\n", replaced(flag.names, ',', " | "), offer);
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
                     toolOf(manual), names, manual.arguments == Arguments::kCommand ? kOfferCommand : "", values,
                     offerFor(manual.arguments));
}

}  // namespace rdv::cli
