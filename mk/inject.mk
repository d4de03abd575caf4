# gmpp has every make of a build read this first, through MAKEFILES. It is not for including.
# It gives each recipe its target's name, and then removes its own traces.

export GMPP_TARGET = $@

gmpp.inject := $(lastword $(MAKEFILE_LIST))

# Makefiles find themselves by the first word of MAKEFILE_LIST, and some have a MAKEFILES of their own.
MAKEFILE_LIST := $(filter-out $(gmpp.inject),$(MAKEFILE_LIST))
ifeq ($(MAKEFILES),$(gmpp.inject))
override undefine MAKEFILES
endif

# Keeps a rule that matches anything from remaking this file.
$(gmpp.inject): ;
undefine gmpp.inject
