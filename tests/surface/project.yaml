name: surface
target: evm
sources: [Surface.cam, Token.cam, Tills.cam]
foundry: { remappings: ["@openzeppelin/contracts/=lib/openzeppelin/"] }
