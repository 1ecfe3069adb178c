add_subdirectory(nvcomp)

if(NOT RDV_HAVE_CUDA)
  rdv_folder(gpu absent.cpp context_guard.cpp USES rdv_codec PRIVATE ${CMAKE_DL_LIBS})
  return()
endif()

rdv_folder(gpu
  context_guard.cpp cuda.cpp device.cpp gl_buffer.cu gl_texture.cpp intake.cpp slice_encoder.cpp step_decoder.cpp
  step_encoder.cpp survey.cu tiled/layout.cu tiled/tiled.cpp
  diff_index/kernels.cu dpcm_gr/kernels.cu rdvideo/decode.cu rdvideo/encode.cu rle/kernels.cu
  screen/decoder.cpp screen/encoder.cpp screen/paint.cu screen/stages.cu screen/symbols.cu
  USES rdv_codec
  PRIVATE CUDA::cudart_static PkgConfig::xxHash ${CMAKE_DL_LIBS})
target_compile_definitions(rdv_gpu PUBLIC RDV_HAVE_CUDA)
