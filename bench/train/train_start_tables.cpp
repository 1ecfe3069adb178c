// Trains the frequency tables that a key frame of the `screen` codec starts from. docs/screen.md describes its use.
//
// It decodes the recordings, encodes their frames again with `screen`, and adds up how often the encoder codes each
// token of each context. It then fits levels to those counts by the rule with which the encoder fits the tables that it
// sends, and prints them in the syntax of codec/screen/format/start_levels.inc.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "codec/screen/encode/cpu_encoder.h"
#include "codec/screen/encode/passes/table_choice.h"
#include "training.h"

namespace rdv::screen {
namespace {

// How often each token was coded, in the order of Tables::ends.
using TokenCounts = std::vector<uint64_t>;
// The levels of each context.
using LevelTable = std::vector<Levels>;

// Encodes the frames of one recording, and adds their tokens to the counts.
void countTokens(const std::string& path, TokenCounts& counts) {
  PictureFormat format;
  std::unique_ptr<Encoder> encoder;
  forEachPicture(path, [&](const Frame& frame) {
    if (frame.video->format != format) {
      format = frame.video->format;
      encoder = makeTokenCountingEncoder({format}, [&](std::span<const uint32_t, kEntries> added) {
        for (int entry = 0; entry < kEntries; ++entry) counts[entry] += added[entry];
      });
    }
    const InputFrame input{.picture = frame.picture};
    encoder->encode({&input, 1}, [](const Packet&) {});
  });
}

// A context that never occurred keeps level 0 for all its tokens, which is a flat table.
LevelTable fitLevels(const TokenCounts& counts) {
  LevelTable table(kContexts);
  for (int context = 0; context < kContexts; ++context) {
    const ContextPlace place = placeOfContext(context);
    const auto own = std::span(counts).subspan(place.entry, place.tokens);
    const uint64_t maxCount = std::ranges::max(own);
    const uint64_t divisor = (maxCount >> 28) + 1;  // keeps the arithmetic of fitLevel within 32 bits
    for (int token = 0; token < place.tokens; ++token) {
      table[context][token] = static_cast<uint8_t>(
          fitLevel(static_cast<uint32_t>(own[token] / divisor), static_cast<uint32_t>(maxCount / divisor)));
    }
  }
  return table;
}

Tables buildTables(const LevelTable& table) {
  Tables tables{};
  for (int context = 0; context < kContexts; ++context) {
    const ContextPlace place = placeOfContext(context);
    buildTable(table[context], place, &tables.ends[place.entry]);
  }
  return tables;
}

// Returns the bits that the tokens would take if these tables were never replaced, without the raw bits.
double countBitsUnder(const Tables& tables, const TokenCounts& counts) {
  double bits = 0;
  for (int context = 0; context < kContexts; ++context) {
    const ContextPlace place = placeOfContext(context);
    for (int entry = place.entry; entry < place.entry + place.tokens; ++entry) {
      const int frequency = tables.ends[entry] - (entry == place.entry ? 0 : tables.ends[entry - 1]);
      bits += static_cast<double>(counts[entry]) * (kProbabilityBits - std::log2(frequency));
    }
  }
  return bits;
}

struct NamedFamily {
  std::string_view name;
  Family family;
};

constexpr auto kFamilies = std::to_array<NamedFamily>({
    {"Photo", kPhotoFamily},
    {"Fresh", kFreshFamily},
    {"Index", kIndexFamily},
    {"Vector", kVectorFamily},
    {"Copy", kCopyFamily},
    {"Base", kBaseFamily},
    {"Predictor", kPredictorFamily},
    {"Source", kSourceFamily},
    {"Class", kClassFamily},
    {"Literal", kLiteralFamily},
    {"Cell", kCellFamily},
    {"Mode", kModeFamily},
    {"Tile", kTileFamily},
});

constexpr bool familiesCoverAllContexts() {
  int next = 0;
  for (const NamedFamily& each : kFamilies) {
    if (each.family.firstContext != next) return false;
    next += each.family.contexts;
  }
  return next == kContexts;
}
static_assert(familiesCoverAllContexts(), "kFamilies must list the families of tables.h in order");

// Returns a string of base-32 digits for each context, under a comment for each family, in lines of up to 120 columns.
std::string formatLevels(const LevelTable& table) {
  constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuv";
  std::string text;
  for (const auto& [name, family] : kFamilies) {
    text += fmt::format("// {}\n", name);
    const int perLine = 120 / (family.tokens + 4);  // The quotes, the comma and a space take four columns.
    for (int i = 0; i < family.contexts; ++i) {
      text += '"';
      for (int token = 0; token < family.tokens; ++token) text += kDigits[table[family.firstContext + i][token]];
      text += (i + 1) % perLine == 0 || i + 1 == family.contexts ? "\",\n" : "\", ";
    }
  }
  return text;
}

std::string train(std::span<char*> paths) {
  TokenCounts counts(kEntries);
  for (const char* path : paths) countTokens(path, counts);
  const LevelTable table = fitLevels(counts);
  fmt::print(stderr, "tokens: {}\n", std::accumulate(counts.begin(), counts.end(), uint64_t{0}));
  fmt::print(stderr, "bits with flat tables: {:.0f}\n", countBitsUnder(buildTables(LevelTable(kContexts)), counts));
  fmt::print(stderr, "bits with the format's tables: {:.0f}\n", countBitsUnder(startTables(), counts));
  fmt::print(stderr, "bits with the trained tables: {:.0f}\n", countBitsUnder(buildTables(table), counts));
  return formatLevels(table);
}

}  // namespace
}  // namespace rdv::screen

int main(int argc, char** argv) { return rdv::runTraining("train_start_tables", argc, argv, rdv::screen::train); }
