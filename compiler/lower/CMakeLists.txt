cambrian_folder(lower USES check ir)
