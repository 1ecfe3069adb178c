rdv_folder()
