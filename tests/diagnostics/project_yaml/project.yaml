sources:
	- Jar.cam
#~ 2: error[F8]: this is not valid YAML: illegal block entry
#~ help: indent with spaces, not tabs
