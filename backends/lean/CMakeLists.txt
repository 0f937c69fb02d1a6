cambrian_folder(lean USES ir)
foreach(name Failure Words Map Lists Bytes Abi Hashes Chain Calls Case Trace Attribute Lemmas
             Collections Rules Simplify Simplex Nonlinear Solvers Facts Claims Execute Tactic Audit)
  cambrian_embed(lean runtime/lean/${name}.lean)
endforeach()
