rdv_folder(PRIVATE TBB::tbb)
