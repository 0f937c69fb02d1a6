// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Token} from "../src/Token.sol";

interface Vm {
    function prank(address sender) external;
}

// As lean as a Foundry handler gets: no library, no logs and no ghost variables.
contract Handler {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));

    Token public immutable token = new Token();

    function mint(uint8 to, uint256 amount) external {
        token.mint(holder(to), amount % (1e24 + 1));
    }

    function transfer(uint8 from, uint8 to, uint256 amount) external {
        amount %= token.balanceOf(holder(from)) + 1;
        vm.prank(holder(from));
        token.transfer(holder(to), amount);
    }

    function holder(uint8 seed) private pure returns (address) {
        return address(uint160(0xa1 + seed % 3));
    }
}

contract TokenTest {
    Handler handler;
    Token token;

    function setUp() public {
        handler = new Handler();
        token = handler.token();
    }

    function targetContracts() public view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(handler);
    }

    function invariant_supply() public view {
        uint256 held =
            token.balanceOf(address(0xa1)) + token.balanceOf(address(0xa2)) + token.balanceOf(address(0xa3));
        require(held == token.supply());
    }
}
