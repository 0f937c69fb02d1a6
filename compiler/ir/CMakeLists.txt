cambrian_folder(ir USES support)
