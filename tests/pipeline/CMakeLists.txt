rdv_test(pipeline output_test.cpp queue_test.cpp selection_test.cpp USES rdv_pipeline)
