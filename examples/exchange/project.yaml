name: exchange
sources: [Coin.cam, Pool.cam, Exchange.cam, Exchange.test.cam, Pool.fuzz.cam, Pool.invariant.cam]
