cambrian_folder(solidity USES ir)
