cambrian_folder(check USES syntax ir)
