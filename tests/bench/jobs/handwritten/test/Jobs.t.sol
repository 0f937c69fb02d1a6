// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Counter, Token} from "../src/Jobs.sol";

interface Vm {
    function assume(bool condition) external pure;
    function prank(address sender) external;
}

// As lean as a Foundry test gets: no library, no logs, and the contracts deployed once.
contract JobsTest {
    Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));

    Counter immutable counter = new Counter();
    Token immutable token = new Token();

    function testFuzz_counter(uint64 amount) public {
        amount %= 1_000_000_000_001;
        counter.increment(amount);
        require(counter.count() == amount);
    }

    function testFuzz_token(address alice, address bob, uint256 held, uint256 amount) public {
        vm.assume(alice != bob);
        if (amount > held) amount %= held + 1;
        token.mint(alice, held);
        vm.prank(alice);
        token.transfer(bob, amount);
        require(token.balanceOf(alice) == held - amount && token.balanceOf(bob) == amount);
    }
}
