rdv_folder()
target_include_directories(rdv_net SYSTEM PRIVATE ${Asio_INCLUDE_DIR})
# Asio 1.22 chooses between aligned_alloc and new by the headers that a source file has included before it. Without this
# definition, one file could call free() on memory that another had allocated with new.
target_compile_definitions(rdv_net PRIVATE ASIO_DISABLE_STD_ALIGNED_ALLOC)
