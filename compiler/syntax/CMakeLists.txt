cambrian_folder(syntax USES support HIDES grammar)
