# Gives a tree `make preprocess` and `make path/file.i`. Include it anywhere in the Makefile, or
# leave that as it is and add it with a second -f. The default goal stays what it was.
#
#   make preprocess [GOALS='goal... VAR=value...'] [OUT=folder] [CONFIG=name] [VIEW=expanded|active]
#                   [EACH='VAR=a,b,c VAR=@FILE...']
#
# Those five count on the command line only, since Makefiles have such variables of their own. In a
# Makefile, set GMPP_GOALS, GMPP_OUT and so on. GMPP_FLAGS holds options for `gmpp run`, and GMPP
# names the program.

ifndef gmpp.folder
gmpp.folder := $(dir $(lastword $(MAKEFILE_LIST)))
MAKEFILE_LIST := $(filter-out $(lastword $(MAKEFILE_LIST)),$(MAKEFILE_LIST))
gmpp.default := $(.DEFAULT_GOAL)

# Beside an installed fragment, in a built checkout, or on PATH.
GMPP ?= $(firstword $(abspath $(wildcard $(gmpp.folder)../../../bin/gmpp $(gmpp.folder)../build/bin/gmpp)) gmpp)

gmpp.given = $(if $(findstring command line,$(origin $1)),$(value $1),$(GMPP_$1))
# Only bash expands the ~ in OUT=~/x.
gmpp.at_home = $(if $(filter ~ ~/%,$(firstword $1)),$(subst ^~,$(HOME),^$1),$1)
gmpp.out = $(call gmpp.at_home,$(call gmpp.given,OUT))
gmpp.texts := $(filter %.i,$(MAKECMDGOALS))

.PHONY: preprocess $(gmpp.texts)
$(gmpp.texts): preprocess ; @:

preprocess: export GMPP_GOAL_PROGRAM = $(GMPP)
preprocess: export GMPP_GOAL_GOALS = $(call gmpp.given,GOALS)
preprocess: export GMPP_GOAL_OUT = $(gmpp.out)
preprocess: export GMPP_GOAL_CONFIG = $(call gmpp.given,CONFIG)
preprocess: export GMPP_GOAL_VIEW = $(call gmpp.given,VIEW)
preprocess: export GMPP_GOAL_EACH = $(call gmpp.given,EACH)
preprocess: export GMPP_GOAL_GMPP_FLAGS = $(GMPP_FLAGS) $(gmpp.flags)
preprocess: export GMPP_GOAL_TEXTS = $(gmpp.texts)

# make would expand a value in order to export it, and these are text.
ifeq ($(origin EACH)$(filter preprocess,$(MAKECMDGOALS)),command linepreprocess)
unexport EACH
endif

# A + shares make's job slots, but would also run the line under -n, -q and -t.
gmpp.letters = $(firstword -$(MAKEFLAGS))
gmpp.plus = $(if $(findstring n,$(gmpp.letters))$(findstring q,$(gmpp.letters))$(findstring t,$(gmpp.letters)),,+)

preprocess:
	@command -v "$$GMPP_GOAL_PROGRAM" >/dev/null || \
		{ echo 'gmpp is not built or installed; run make in its checkout, or set GMPP' >&2; exit 2; }
	$(gmpp.plus)@"$$GMPP_GOAL_PROGRAM" goal $(shell echo $$PPID)

.DEFAULT_GOAL := $(gmpp.default)
endif
