rdv_folder(media
  av.cpp filter_graph.cpp flac_encoder.cpp lazy_function.cpp log.cpp tracks.cpp
  audio_decoder.cpp tempo.cpp
  conversion_plan.cpp converter.cpp planes.cpp
  changed_bands.cpp framemd5.cpp interleave.cpp interleave_plain.cpp pixel_copy.cpp pixel_map.cpp pixels.cpp repack.cpp
  clock_restarts.cpp demuxer.cpp frame_clock.cpp image_sequence.cpp input_file.cpp raw_format.cpp source.cpp
  source_frame.cpp video_decoder.cpp
  demuxer_log.cpp edit_list.cpp file_changes.cpp file_content.cpp input_format.cpp
  framing/asf.cpp framing/avi.cpp framing/boxes.cpp framing/dv.cpp framing/flv.cpp framing/gif.cpp framing/ivf.cpp
  framing/matroska.cpp framing/mp4.cpp framing/mpeg.cpp framing/mxf.cpp framing/nut.cpp framing/ogg.cpp
  framing/png.cpp framing/real_media.cpp framing/scanner.cpp framing/swf.cpp
  appearance.cpp frame_describer.cpp matroska_extras.cpp packet_spool.cpp side_data.cpp source_streams.cpp timecode.cpp
  sound_converters.cpp sound_cutter.cpp sound_encoder.cpp sound_format.cpp sound_meter.cpp sound_mixer.cpp
  sound_packet.cpp sound_renderer.cpp sound_timeline.cpp
  subtitle_converter.cpp track_cutter.cpp track_digest.cpp track_info.cpp track_survey.cpp video_track.cpp
  track_coding.cpp track_joiner.cpp
  export_tags.cpp export_tick.cpp export_tracks.cpp muxer.cpp peer.cpp sink.cpp sink_kinds.cpp sink_losses.cpp sink_streams.cpp
  video_encoder.cpp
  USES rdv_core
  PRIVATE PkgConfig::AvUtil ${CMAKE_DL_LIBS} PkgConfig::Highway)
target_include_directories(rdv_media SYSTEM PRIVATE ${FFmpeg_INCLUDE_DIRS})
