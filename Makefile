# gmpp's own build. `make help` lists the goals, and V=1 shows each command.
# Each file under mk/build/ adds one part; mk/*.mk are the fragments that users include.

VERSION := 0.3.0
BUILD ?= build

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all clean help
all: ## build the programs

include mk/build/rules.mk
include $(filter-out %/rules.mk,$(sort $(wildcard mk/build/*.mk)))

clean: ## remove the build folder
	rm -rf $(BUILD)

help: ## list the goals
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | sort | expand -t 18
