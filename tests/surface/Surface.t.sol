// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {CambrianFactory} from "../src/CambrianFactory.sol";
import {Fill, Fill_Tag, Option_uint32, Option_uint32_Tag, Size} from "../src/CambrianTypes.sol";
import {Locker} from "../src/Locker.sol";
import {IShelf, Shelf} from "../src/Shelf.sol";
import {Vm, vm} from "./Reference.sol";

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

    function newShelf() private returns (Shelf) {
        return Shelf(factory.deployShelf(Option_uint32(Option_uint32_Tag.Some, 5)));
    }

    function test_aGetterReturnsTheFieldsOfAStructOneByOne() public {
        Shelf shelf = newShelf();
        shelf.paint(Size(3, "wide"), Fill(Fill_Tag.Named, 0, "oak"));
        (, bytes memory reply) = address(shelf).staticcall(abi.encodeWithSignature("m_size()"));
        require(keccak256(reply) == keccak256(abi.encode(3, "wide")));
        (Fill_Tag tag,, string memory name) = shelf.m_fill();
        require(tag == Fill_Tag.Named && bytes(name).length == 3);
        (Option_uint32_Tag presence, uint32 place) = shelf.place();
        (uint8 width,) = shelf.USUAL();
        require(presence == Option_uint32_Tag.Some && place == 5 && width == 2);
    }

    function test_aMapOfVectorsTakesAnIndexAndAVectorHasNoGetter() public {
        Shelf shelf = newShelf();
        shelf.file("a", 8);
        shelf.file("a", 9);
        require(shelf.m_files("a", 1) == 9);
        refuses(address(shelf), abi.encodeCall(Shelf.m_files, ("a", 2)), abi.encodeWithSignature("Panic(uint256)", 0x32));
        (bool succeeded, bytes memory reply) = address(shelf).call(abi.encodeWithSignature("m_log(uint256)", 0));
        require(succeeded && reply.length == 0 && shelf.m_strays() == 1);
    }

    function test_theFieldsOfAnInactiveVariantAreIgnored() public {
        Fill memory clean = Fill(Fill_Tag.Solid, 7, "");
        Shelf shelf = newShelf();
        vm.recordLogs();
        (uint256 hash, bool isEqual) = shelf.paint(Size(3, "ab"), Fill(Fill_Tag.Solid, 7, "noise"));
        require(hash == uint256(keccak256(abi.encode(clean))) && isEqual);
        Vm.Log memory log = vm.getRecordedLogs()[0];
        require(log.topics[0] == keccak256("Painted((uint8,string),(uint8,uint8,string))"));
        require(keccak256(log.data) == keccak256(abi.encode(clean)));
        (,, string memory name) = shelf.m_fill();
        require(bytes(name).length == 0);
        address predicted = factory.predictShelf(Option_uint32(Option_uint32_Tag.None, 1));
        require(factory.deployShelf(Option_uint32(Option_uint32_Tag.None, 2)) == predicted);
    }

    function test_aDeepRouteHasTheUsualEncodingBesideTheOwnFallback() public {
        address shelf = address(newShelf());
        string[][][] memory rows = new string[][][](2);
        rows[1] = new string[][](1);
        rows[1][0] = new string[](2);
        rows[1][0][1] = "deep";
        (bool succeeded, bytes memory reply) = shelf.staticcall(abi.encodeCall(IShelf.echo, (rows)));
        require(succeeded && keccak256(reply) == keccak256(abi.encode(rows, 2)));
        refuses(shelf, abi.encodeWithSelector(IShelf.echo.selector, 32, 9), "");
        (succeeded,) = shelf.call{value: 1}("");
        require(!succeeded);
    }

    function test_theFactoryAnnouncesAnInstanceAndRefusesASecond() public {
        vm.recordLogs();
        address locker = factory.deployLocker(1, 1);
        Vm.Log memory log = vm.getRecordedLogs()[0];
        require(log.emitter == address(factory) && log.topics[0] == keccak256("Deployed(string,address)"));
        require(keccak256(log.data) == keccak256(abi.encode("Locker", locker)));
        (bool succeeded, bytes memory reply) = address(factory).call(abi.encodeCall(factory.deployLocker, (1, 2)));
        require(!succeeded && reply.length == 0);
    }

    function gasOfFiling(Shelf shelf, uint16 n) private returns (uint256) {
        shelf.file(string(abi.encode(n)), 1);
        shelf.file("a", 1);
        return vm.lastCallGas().used;
    }

    /// Sixteen numbers share a slot, so the two counts are a multiple of that apart.
    function test_aWriteCostsTheSameWhateverTheSize() public {
        Shelf shelf = newShelf();
        uint256 early;
        for (uint16 n; n < 323; n++) {
            uint256 used = gasOfFiling(shelf, n);
            if (n == 2) early = used;
            if (n == 322) require(used == early, "the cost has grown");
        }
    }
}
