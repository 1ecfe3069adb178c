#pragma once

#include "core/descriptor.h"
#include "net/address.h"

namespace rdv::net {

// A socket from which the server's .rdv stream can be read. Throws Fault::kFailed with the cause.
Descriptor connectTo(const Address& address);

}  // namespace rdv::net
