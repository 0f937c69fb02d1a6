cambrian_folder(lean USES ir)
foreach(name Failure Words Map Lists Bytes Abi Hashes Chain Calls Case Trace Lemmas Tactic)
  cambrian_embed(lean runtime/lean/${name}.lean)
endforeach()
