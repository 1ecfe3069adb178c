rdv_test(container damage_test.cpp extras_test.cpp format_test.cpp recording.cpp repair_test.cpp round_trip_test.cpp seek_test.cpp
         USES rdv_container Threads::Threads)
