cambrian_folder(strength USES check ir)
