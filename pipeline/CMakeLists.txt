rdv_folder(pipeline
  change_finder.cpp codecs.cpp device_choice.cpp devices.cpp encode.cpp encoder_thread.cpp feed.cpp frame.cpp
  frame_encoder.cpp frame_reader.cpp interruption.cpp packet_writer.cpp picture_pool.cpp report.cpp values.cpp
  cutter.cpp input.cpp packet_reader.cpp part_times.cpp rdv_file.cpp rdv_input.cpp reading.cpp selection.cpp
  compare.cpp differences.cpp inspect.cpp read_back.cpp track_comparison.cpp verify.cpp
  constant_rate.cpp conversions.cpp export.cpp export_files.cpp export_names.cpp export_pass.cpp export_plan.cpp
  join.cpp join_part.cpp join_plan.cpp
  file_access.cpp file_status.cpp folders.cpp output_file.cpp output_guard.cpp recorded_file.cpp recording_lock.cpp
  wall_clock.cpp
  record/group_transcoder.cpp record/record_gl.cpp record/record_screen.cpp record/take.cpp record/viewer_feed.cpp
  damaged_file.cpp salvage.cpp
  USES rdv_core rdv_codec rdv_gpu rdv_container rdv_media rdv_capture rdv_net Threads::Threads
  PRIVATE TBB::tbb)
