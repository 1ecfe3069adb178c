# This is a separate library, so that the tests of rdv_bench do not link nvCOMP.
if(RDV_HAVE_NVCOMP)
  add_library(rdv_nvcomp STATIC decoder.cpp encoder.cu library.cpp)
  target_link_libraries(rdv_nvcomp PRIVATE nvcomp::nvcomp CUDA::cudart_static)
else()
  add_library(rdv_nvcomp STATIC absent.cpp)
endif()
target_link_libraries(rdv_nvcomp PUBLIC rdv_bench)
