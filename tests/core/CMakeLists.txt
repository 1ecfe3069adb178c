rdv_test(core core_test.cpp)
