#pragma once

#include "platform/files/output_thread.h"
#include "stream/stream_writer.h"

namespace rdv {

// Writes an .rdv file on a thread of its own.
using PacketWriter = OutputThread<StreamWriter>;

}  // namespace rdv
