cambrian_folder(search USES engine HIDES Threads::Threads)
