#pragma once

#include "net/address.h"
#include "platform/files/descriptor.h"

// The viewer's end of live viewing, which the player uses to connect to a recorder's Server.
namespace rdv::net {

// Connects and presents the token. Returns a socket from which the .rdv stream can be read. Throws ErrorKind::kFailed
// with the cause.
Descriptor connectTo(const Address& address);

// Waits for the stream's first byte, and leaves it unread. Throws ErrorKind::kFailed if the connection ends first.
void awaitStream(const Descriptor& socket);

}  // namespace rdv::net
