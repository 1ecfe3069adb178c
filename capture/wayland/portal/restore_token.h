// Stores the token with which the portal repeats the user's choice without a dialog. Whoever has the token can record
// that screen unasked, so only its owner can read the file, and no message shows it.
#pragma once

#include <string>

namespace rdv::capture {

// Returns an empty text if no usable token is stored.
std::string loadRestoreToken();

// Replaces the stored token. An empty one removes it. Throws ErrorKind::kFailed if that is impossible.
void storeRestoreToken(const std::string& token);

}  // namespace rdv::capture
