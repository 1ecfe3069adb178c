rdv_test(jobs alignment_test.cpp USES rdv_jobs)
