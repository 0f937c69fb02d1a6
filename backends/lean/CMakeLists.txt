cambrian_folder(lean USES ir)
foreach(name Chain Lemmas Map Tactic Trace Words)
  cambrian_embed(lean runtime/lean/${name}.lean)
endforeach()
