#pragma once

#include "platform/files/output_thread.h"
#include "stream/stream_writer.h"

// Names the last stage of the encode and record jobs, which writes an .rdv file on a thread of its own.
namespace rdv {

using PacketWriter = OutputThread<StreamWriter>;

}  // namespace rdv
