rdv_folder()
target_include_directories(rdv_net SYSTEM PRIVATE ${Asio_INCLUDE_DIR})
# Asio 1.22 decides this by what a file has included before, so one file would free what another had made with new.
target_compile_definitions(rdv_net PRIVATE ASIO_DISABLE_STD_ALIGNED_ALLOC)
