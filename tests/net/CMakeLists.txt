rdv_test(net server_test.cpp USES rdv_net)
