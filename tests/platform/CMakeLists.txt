rdv_test(platform io_test.cpp output_test.cpp queue_test.cpp worker_pool_test.cpp USES rdv_container)
