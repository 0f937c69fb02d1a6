cambrian_folder(foundry USES ir HIDES solidity nlohmann_json::nlohmann_json)
foreach(name Campaign Draw Effects Harness Report Vm)
  cambrian_embed(foundry runtime/solidity/${name}.sol)
endforeach()
