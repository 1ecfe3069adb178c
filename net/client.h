#pragma once

#include "net/address.h"
#include "platform/files/descriptor.h"

namespace rdv::net {

// A socket from which the server's .rdv stream can be read. Throws ErrorKind::kFailed with the cause.
Descriptor connectTo(const Address& address);

// Waits for the stream's first byte, and leaves it unread. Throws ErrorKind::kFailed if the connection ends first.
void awaitStream(const Descriptor& socket);

}  // namespace rdv::net
