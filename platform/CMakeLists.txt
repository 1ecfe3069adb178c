rdv_folder(PUBLIC Threads::Threads)
