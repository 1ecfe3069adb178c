#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "stream/describe_loss.h"

// Puts into words what a reader has lost in a damaged .rdv file, for RdvInput, the salvage jobs and the player.
namespace rdv {

// Returns the error that ends a job which has salvaged a file with these losses.
Error salvageError(const std::vector<Loss>& losses);
// If there are losses, this adds a warning for each, in the order of the file, and then throws that error.
void reportSalvage(std::vector<Loss> losses, std::vector<std::string>& warnings);

}  // namespace rdv
