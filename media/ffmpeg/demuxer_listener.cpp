#include "media/ffmpeg/demuxer_listener.h"

#include <utility>

namespace rdv::av {
namespace {

thread_local DemuxerListener* threadListener = nullptr;

}  // namespace

DemuxerListenerScope::DemuxerListenerScope(DemuxerListener& listener)
    : previous_(std::exchange(threadListener, &listener)) {}

DemuxerListenerScope::~DemuxerListenerScope() { threadListener = previous_; }

DemuxerListener* currentDemuxerListener() { return threadListener; }

}  // namespace rdv::av
