#include "core/stream.h"

#include <map>

namespace rdv {

std::vector<Chapter> sortedByStart(const std::vector<Chapter>& chapters) {
  std::multimap<Nanoseconds, const Chapter*> byStart;
  for (const Chapter& chapter : chapters) byStart.emplace(toNanoseconds(chapter.start, chapter.timeBase), &chapter);
  std::vector<Chapter> sorted;
  sorted.reserve(chapters.size());
  for (const auto& [start, chapter] : byStart) sorted.push_back(*chapter);
  return sorted;
}

}  // namespace rdv
