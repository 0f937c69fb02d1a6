sources: [Jar.cam]
library_paths: [lib]
