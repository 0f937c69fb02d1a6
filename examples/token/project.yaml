name: token
sources: [Token.cam, Token.test.cam, Token.fuzz.cam, Token.invariant.cam]
