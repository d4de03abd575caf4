# preprocess.mk, and what is particular to GM's firmware. Use it in the same two ways.
#
#   make gm-macros    the macros that tell one firmware image from another, as a table
#   make gm-check     fails if an image's units disagree on them, or a unit has no one LANai
#
# Both look at all that GOALS builds, so name the firmware's goal. lanai-gcc, lanai3-gcc and
# lanai7-gcc need no setting. For a LANai compiler of another name, set LANAI_CC to that name,
# and LANAI_PROFILE to lanai (the default), lanai3 or lanai7.

gmpp.gm := $(lastword $(MAKEFILE_LIST))
MAKEFILE_LIST := $(filter-out $(gmpp.gm),$(MAKEFILE_LIST))
ifndef gmpp.folder
include $(dir $(gmpp.gm))preprocess.mk
endif
gmpp.default := $(.DEFAULT_GOAL)

gmpp.flags = $(if $(LANAI_CC),--compiler '$(notdir $(firstword $(LANAI_CC)))=$(or $(LANAI_PROFILE),lanai)')
gmpp.image := GM_LANAI_MAJOR_VERSION GM_PAGE_LEN GM_SIZEOF_UP_T GM_SIZEOF_DP_T GM_DEBUG
gmpp.query = "$$GMPP_GOAL_PROGRAM" $1 -o "$${GMPP_GOAL_OUT:-preprocessed}" --config "$${GMPP_GOAL_CONFIG:-default}"

.PHONY: gm-macros gm-check
gm-macros gm-check: export GMPP_GOAL_PROGRAM = $(GMPP)
gm-macros gm-check: export GMPP_GOAL_OUT = $(gmpp.out)
gm-macros gm-check: export GMPP_GOAL_CONFIG = $(call gmpp.given,CONFIG)

gm-macros: preprocess
	@$(call gmpp.query,macros) lanai lanai3 lanai7 $(gmpp.image)

gm-check: preprocess
	@$(call gmpp.query,check) --exactly-one lanai,lanai3,lanai7 $(addprefix --same ,$(gmpp.image))

.DEFAULT_GOAL := $(gmpp.default)
