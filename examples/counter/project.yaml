name: counter
sources: [Counter.cam, Counter.fuzz.cam]
