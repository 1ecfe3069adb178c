#include "cli/manual.h"

#include <fmt/format.h>

#include <string_view>

namespace rdv::cli {
namespace {

constexpr int kNameColumns = 25;
constexpr std::string_view kUsage = "Usage: ";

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
                     toolOf(manual), RDV_VERSION, roff(sentences.substr(0, (sentences + " ").find(". "))).substr(2),
                     roff(manual.usage.substr(kUsage.size(), newline - kUsage.size())), roff(sentences), flags,
                     roff(manual.examples));
}

std::string bashCompletion(const Manual& manual) {
  std::string names;
  std::string values;
  for (const FlagText& flag : manual.flags) {
    names += replaced(flag.names, ',', " ") + " ";
    if (!flag.choices.empty())
      values += fmt::format("  {}) words='{}' ;;\n", replaced(flag.names, ',', " | "), flag.choices);
  }
  // Where nothing is offered, the shell offers files.
  return fmt::format(R"sh(_{0}() {{
  local words=
  [[ $2 == -* ]] && words='{1}--help'
  case $3 in
{2}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _{0} {0}
)sh",
                     toolOf(manual), names, values);
}

}  // namespace rdv::cli
