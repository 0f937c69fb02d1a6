sources: [Jar.cam, Jar.test.cam]
