// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";

/// OpenZeppelin's ERC20, with what Token.cam adds to the standard.
contract Reference is ERC20("Trilobite", "TRI") {
    constructor(address holder, uint256 supply) {
        _mint(holder, supply);
    }

    function burn(uint256 amount) external {
        _burn(msg.sender, amount);
    }
}

interface Vm {
    struct Log {
        bytes32[] topics;
        bytes data;
        address emitter;
    }

    /// The first fields of Foundry's struct.
    struct Gas {
        uint64 limit;
        uint64 used;
    }

    function getRecordedLogs() external returns (Log[] memory);
    function lastCallGas() external view returns (Gas memory);
    function prank(address sender) external;
    function recordLogs() external;
}

Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
