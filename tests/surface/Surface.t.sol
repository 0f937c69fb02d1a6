// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {CambrianFactory} from "../src/CambrianFactory.sol";
import {Locker} from "../src/Locker.sol";

contract Stranger {
    function forward(address target, bytes memory data) external returns (bool, bytes memory) {
        return target.call(data);
    }
}

contract SurfaceTest {
    CambrianFactory factory = new CambrianFactory();
    Stranger stranger = new Stranger();

    function refuses(address target, bytes memory data, bytes memory expected) private {
        (bool succeeded, bytes memory reply) = stranger.forward(target, data);
        require(!succeeded && keccak256(reply) == keccak256(expected), "not refused as promised");
    }

    function message(string memory text) private pure returns (bytes memory) {
        return abi.encodeWithSignature("Error(string)", text);
    }

    function test_addressesFollowCreate2() public {
        bytes32 codeHash = keccak256(bytes.concat(type(Locker).creationCode, abi.encode(factory, 3)));
        address expected = address(uint160(uint256(keccak256(abi.encodePacked(hex"ff", factory, bytes32(0), codeHash)))));
        require(factory.predictLocker(3) == expected && !factory.isDeployed(expected));
        require(factory.deployLocker{value: 5}(3, 4) == expected && factory.isDeployed(expected));
        require(expected.balance == 5 && factory.owner() == address(this));
    }

    function test_gettersHaveTheSourceNames() public {
        Locker locker = Locker(factory.deployLocker(3, 4));
        require(locker.LIMIT() == 9 && locker.row() == 3 && locker.m_size() == 4);
        require(locker.m_seen(4, 1) && !locker.m_seen(1, 4) && locker._factory() == address(factory));
    }

    function test_onlyTheFactoryInitializesAndOnlyOnce() public {
        refuses(address(factory), abi.encodeCall(factory.deployLocker, (1, 1)), message("CambrianFactory: unauthorized"));
        refuses(factory.deployLocker(1, 1), abi.encodeCall(Locker.initialize, (1)), message("only factory"));
        address own = address(new Locker(address(stranger), 1));
        refuses(own, abi.encodeCall(Locker.initialize, (10)), message("throw(7)"));
        stranger.forward(own, abi.encodeCall(Locker.initialize, (1)));
        refuses(own, abi.encodeCall(Locker.initialize, (1)), message("already initialized"));
    }

    function test_aReservedNameGetsAnUnderscore() public {
        address locker = factory.deployLocker(1, 1);
        refuses(locker, abi.encodeWithSignature("_switch(address)", this), message("from clause failed"));
        refuses(locker, abi.encodeWithSignature("switch(address)", this), "");
    }

    function test_aWideRouteHasTheUsualSelectorAndChecksItsArguments() public {
        address locker = factory.deployLocker(1, 1);
        string memory signature = "wide(uint8,uint8,uint8,uint8,uint8,uint8,uint8,uint8,uint8,uint8,uint8,uint8)";
        uint256[12] memory arguments = [uint256(1), 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
        (bool succeeded, bytes memory reply) = locker.staticcall(abi.encodeWithSignature(signature, arguments));
        require(succeeded && abi.decode(reply, (uint8)) == 78);
        arguments[11] = 256;
        refuses(locker, abi.encodeWithSignature(signature, arguments), "");
        refuses(locker, abi.encodeWithSignature(signature, 1), "");
    }
}
