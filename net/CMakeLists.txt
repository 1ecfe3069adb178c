rdv_folder(net address.cpp client.cpp server.cpp viewer.cpp USES rdv_container PRIVATE Threads::Threads)
target_include_directories(rdv_net SYSTEM PRIVATE ${Asio_INCLUDE_DIR})
