// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {CambrianFactory} from "../src/CambrianFactory.sol";
import {Reference, vm} from "./Reference.sol";

/// Each test logs the gas of one call of our token, and then of OpenZeppelin's. Forge runs it apart
/// from `setUp`, so every slot is cold.
contract GasTest {
    event log_uint(uint256 gas);

    address constant OWNER = address(0xa1);
    address constant HOLDER = address(0xa2);
    address constant SPENDER = address(0xa3);
    address constant STRANGER = address(0xa4);

    Reference[2] tokens;

    function setUp() public {
        tokens = [Reference(new CambrianFactory().deployToken(OWNER, 1000)), new Reference(OWNER, 1000)];
        for (uint256 i; i < tokens.length; i++) {
            vm.prank(OWNER);
            tokens[i].transfer(HOLDER, 100);
            vm.prank(OWNER);
            tokens[i].approve(SPENDER, 100);
        }
    }

    function measure(address sender, bytes memory data) private {
        for (uint256 i; i < tokens.length; i++) {
            address token = address(tokens[i]);
            vm.prank(sender);
            (bool succeeded,) = token.call(data);
            emit log_uint(vm.lastCallGas().used);
            require(succeeded);
        }
    }

    function test_transfer_to_a_holder() public {
        measure(OWNER, abi.encodeCall(tokens[0].transfer, (HOLDER, 10)));
    }

    function test_transfer_to_a_new_holder() public {
        measure(OWNER, abi.encodeCall(tokens[0].transfer, (STRANGER, 10)));
    }

    function test_approve() public {
        measure(OWNER, abi.encodeCall(tokens[0].approve, (STRANGER, 10)));
    }

    function test_transferFrom() public {
        measure(SPENDER, abi.encodeCall(tokens[0].transferFrom, (OWNER, HOLDER, 10)));
    }
}
