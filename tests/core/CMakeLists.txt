rdv_test(core core_test.cpp crew_test.cpp USES TBB::tbb)
