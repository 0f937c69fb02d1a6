sources: [Jar.cam]
