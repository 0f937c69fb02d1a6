cambrian_folder(engine USES ir)
