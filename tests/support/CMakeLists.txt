rdv_folder(test_support layouts.cpp USES rdv_core GTest::gtest)
