// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {IERC20Errors} from "@openzeppelin/contracts/interfaces/draft-IERC6093.sol";
import {CambrianFactory} from "../src/CambrianFactory.sol";
import {Till} from "../src/Till.sol";
import {Token} from "../src/Token.sol";
import {Reference, Vm, vm} from "./Reference.sol";

contract SameCallsTest {
    address ours;
    Reference theirs;
    uint256 state;
    mapping(bytes4 => uint256) refusals;
    uint256 logged;

    function roll(uint256 sides) private returns (uint256) {
        state = uint256(keccak256(abi.encode(state)));
        return state % sides;
    }

    function anyone() private returns (address) {
        return roll(8) == 0 ? address(0) : someone();
    }

    function someone() private returns (address) {
        return address(uint160(0xa1 + roll(3)));
    }

    function amountNear(uint256 limit) private returns (uint256) {
        unchecked {
            return [0, 1, limit / 3, limit / 2, limit, limit + 1, type(uint256).max, roll(type(uint256).max)][roll(8)];
        }
    }

    /// All that a caller can see of a call, but the address that logs.
    function observe(address token, address sender, bytes memory data) private returns (bytes memory seen) {
        vm.recordLogs();
        vm.prank(sender);
        (bool succeeded, bytes memory reply) = token.call(data);
        seen = abi.encode(succeeded, reply);
        if (!succeeded) refusals[bytes4(reply)]++;
        Vm.Log[] memory logs = vm.getRecordedLogs();
        for (uint256 i; i < logs.length; i++) seen = abi.encode(seen, logs[i].topics, logs[i].data);
        logged += logs.length;
    }

    function agree(address sender, bytes memory data) private {
        require(
            keccak256(observe(ours, sender, data)) == keccak256(observe(address(theirs), sender, data)), "they differ"
        );
    }

    /// The two are not meant to agree on the zero address as an approver, a spender or a burner.
    function makeCall() private {
        address owner = someone();
        address other = someone();
        uint256 kind = roll(7);
        if (kind < 2) {
            agree(anyone(), abi.encodeCall(Token.transfer, (anyone(), amountNear(theirs.balanceOf(owner)))));
        } else if (kind < 4) {
            agree(owner, abi.encodeCall(Token.approve, (anyone(), amountNear(theirs.balanceOf(owner)))));
        } else if (kind < 6) {
            uint256 limit = roll(2) == 0 ? theirs.allowance(owner, other) : theirs.balanceOf(owner);
            agree(other, abi.encodeCall(Token.transferFrom, (owner, anyone(), amountNear(limit))));
        } else {
            agree(owner, abi.encodeCall(Token.burn, (amountNear(theirs.balanceOf(owner) / 8))));
        }
        agree(owner, abi.encodeCall(Token.balanceOf, (anyone())));
        agree(owner, abi.encodeCall(Token.allowance, (owner, other)));
        agree(owner, abi.encodeCall(Token.totalSupply, ()));
    }

    /// forge-config: default.fuzz.runs = 4
    function testFuzz_bothTokensAnswerAlike(uint256 seed, uint256 supply) public {
        state = seed;
        ours = new CambrianFactory().deployToken(address(0xa1), supply);
        theirs = new Reference(address(0xa1), supply);
        agree(address(0xa1), abi.encodeCall(Token.name, ()));
        agree(address(0xa1), abi.encodeCall(Token.symbol, ()));
        agree(address(0xa1), abi.encodeCall(Token.decimals, ()));
        for (uint256 i; i < 600; i++) makeCall();
        bytes4[5] memory errors = [
            IERC20Errors.ERC20InsufficientBalance.selector,
            IERC20Errors.ERC20InsufficientAllowance.selector,
            IERC20Errors.ERC20InvalidSender.selector,
            IERC20Errors.ERC20InvalidReceiver.selector,
            IERC20Errors.ERC20InvalidSpender.selector
        ];
        for (uint256 i; i < errors.length; i++) require(refusals[errors[i]] != 0, "an error never came up");
        require(logged > 100, "too few calls succeeded");
    }
}

contract ForeignCoinTest {
    CambrianFactory factory = new CambrianFactory();
    Reference coin = new Reference(address(this), 100);

    function use(Till till) private {
        (bool succeeded, bytes memory reply) = address(till).call(abi.encodeCall(Till.deposit, (30)));
        bytes memory refusal = abi.encodeWithSelector(IERC20Errors.ERC20InsufficientAllowance.selector, till, 0, 30);
        require(!succeeded && keccak256(reply) == keccak256(refusal) && till.m_owed(address(this)) == 0);
        coin.approve(address(till), 30);
        till.deposit(30);
        till.withdraw(12);
        require(till.held() == 18 && till.m_owed(address(this)) == 18 && coin.balanceOf(address(this)) == 82);
    }

    function test_anExternEntityReachesIt() public {
        use(Till(factory.deployTill(address(coin))));
    }

    function test_soDoesAnImportedOne() public {
        use(Till(factory.deployImportingTill(address(coin))));
    }

    /// Precompile 2 answers anything with 32 bytes, which would decode as a balance.
    function test_aPrecompileIsNoCoin() public {
        (bool succeeded, bytes memory reply) = factory.deployTill(address(2)).call(abi.encodeCall(Till.held, ()));
        require(!succeeded && reply.length == 0);
    }
}
