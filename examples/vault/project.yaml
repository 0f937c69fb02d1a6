name: vault
sources: [Asset.cam, Vault.cam, Vault.test.cam, Vault.fuzz.cam, Vault.invariant.cam]
