name: proofs
sources: [Poll.cam]
