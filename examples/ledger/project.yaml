name: ledger
sources: [Ledger.cam, Ledger.test.cam, Ledger.fuzz.cam]
fuzz:
  runs: 500
