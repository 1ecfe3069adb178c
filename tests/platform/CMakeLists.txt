rdv_test(platform ../container/recording.cpp io_test.cpp memory_test.cpp output_test.cpp queue_test.cpp
         worker_pool_test.cpp USES rdv_container)
