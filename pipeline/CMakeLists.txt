rdv_folder(pipeline
  change_finder.cpp codecs.cpp compare.cpp constant_rate.cpp conversions.cpp cutter.cpp device_choice.cpp devices.cpp
  encode.cpp encoder_thread.cpp export.cpp export_names.cpp feed.cpp frame.cpp frame_encoder.cpp frame_reader.cpp
  input.cpp inspect.cpp interruption.cpp output_file.cpp packet_reader.cpp packet_writer.cpp picture_pool.cpp
  rdv_file.cpp rdv_input.cpp read_back.cpp reading.cpp report.cpp selection.cpp splice.cpp time_shift.cpp values.cpp
  file_access.cpp file_status.cpp folders.cpp output_guard.cpp recorded_file.cpp recording_lock.cpp wall_clock.cpp
  record/group_transcoder.cpp record/record_gl.cpp record/record_screen.cpp record/take.cpp record/viewer_feed.cpp
  damaged_file.cpp salvage.cpp
  USES rdv_core rdv_codec rdv_gpu rdv_container rdv_media rdv_capture rdv_net Threads::Threads
  PRIVATE TBB::tbb)
