#pragma once

#include <cstddef>
#include <functional>

namespace rdv {

// Calls work(first, end) for a few parts of 0 to `count`, on several threads if there are cores to spare and the work
// moves enough bytes. One core copies frames slower than many encode them.
void inPieces(size_t count, size_t bytes, const std::function<void(size_t first, size_t end)>& work);

}  // namespace rdv
