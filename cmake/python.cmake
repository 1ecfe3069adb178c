# Builds the Python module, with only the folders that it needs. It must load on any Linux machine and beside any other
# module, so it links no shared library but the C library. fmt, xxHash and Highway are therefore used as headers only.
set(RDV_TESTS OFF)
set(RDV_FOLDERS ${RDV_EMBEDDED_FOLDERS})

include(${CMAKE_CURRENT_LIST_DIR}/header_only.cmake)
find_package(Threads REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/precompiled.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
foreach(folder IN LISTS RDV_FOLDERS)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(bindings/python)
