# Finds nvCOMP, with which rdvbench compares our codecs, and sets RDV_HAVE_NVCOMP.
set(RDV_HAVE_NVCOMP OFF)
if(RDV_HAVE_CUDA)
  find_package(nvcomp 5 CONFIG QUIET)
endif()
if(nvcomp_FOUND)
  message(STATUS "rdvbench uses nvCOMP ${nvcomp_VERSION}")
  set(RDV_HAVE_NVCOMP ON)
endif()
