rdv_folder(test_support coding.cpp layouts.cpp screens.cpp USES rdv_gpu GTest::gtest)
