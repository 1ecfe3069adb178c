#include "media/ffmpeg/demuxer_listener.h"

#include <utility>

namespace rdv::av {
namespace {

thread_local DemuxerListener* threadListener = nullptr;

}  // namespace

Listening::Listening(DemuxerListener& listener) : outer_(std::exchange(threadListener, &listener)) {}

Listening::~Listening() { threadListener = outer_; }

DemuxerListener* currentDemuxerListener() { return threadListener; }

}  // namespace rdv::av
