# `make lint` checks all code, the tests too. clang-tidy leaves a stamp a file, so -j spreads it.

LINT_FILES := $(shell find .ci completion examples scripts src tests -type f -not -path '*/preprocessed/*')
LINT_C := $(filter %.c %.h,$(LINT_FILES))
LINT_SHELL = $(filter %.bash %.bats,$(LINT_FILES)) $(shell grep -lE '^\#(!/bin/sh|!/usr/bin/env bash| shellcheck shell=)' \
	$(filter-out %.bash %.bats %.md,$(LINT_FILES)))

.PHONY: lint lint-format lint-shell lint-tidy
lint: lint-format lint-shell lint-tidy ## run clang-format, shellcheck and clang-tidy

lint-format: $(BUILD)/have/lint
	@clang-format --dry-run --Werror $(LINT_C) $(filter %.cl %.js %.mjs,$(LINT_FILES))

lint-shell: $(BUILD)/have/lint
	@shellcheck -x -P SCRIPTDIR $(LINT_SHELL)
	@awk -f scripts/idle-assertions.awk $(filter tests/%.bash %.bats,$(LINT_FILES))

lint-tidy: $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(LINT_C)))

# The analyzer follows so many states in a function. With its usual 225,000, CI would take too long.
TIDY_STATES ?= 40000

$(BUILD)/tidy/%.ok: % .clang-tidy $(filter %.h,$(LINT_C)) | $(BUILD)/have/lint
	$(call step,TIDY) clang-tidy --quiet $< -- $(OWN_CPPFLAGS) $(TIDY_FLAGS) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STATES) && touch $@

# The examples are other people's kind of tree, and need their own Makefiles' flags.
$(BUILD)/tidy/examples/mcp/%: TIDY_FLAGS = -Iexamples/mcp/include -I$(BUILD)/tidy -Dlanai=1 -DGM_MCP=1 \
	-DGM_BUILDING_FIRMWARE=1 -DGM_BUILDING_GM=1 -DGM_DEBUG=1 -DGM_TRACE=1 -DGM_LANAI_MAJOR_VERSION=9 \
	-DGM_PAGE_LEN=4096 -DGM_SIZEOF_UP_T=4 -DGM_SIZEOF_DP_T=8
$(patsubst %,$(BUILD)/tidy/%.ok,$(filter examples/mcp/%.c,$(LINT_C))): $(BUILD)/tidy/events.h
$(BUILD)/tidy/events.h: examples/mcp/mcp/events.awk examples/mcp/mcp/events.tab
	$(call step,GEN) awk -f $^ >$@

$(BUILD)/tidy/examples/conduits/%: TIDY_FLAGS = -I$(BUILD)/tidy/$(or $(filter pipe udp,$(basename $(<F))),smp)
$(patsubst %,$(BUILD)/tidy/%.ok,$(filter examples/conduits/%.c,$(LINT_C))): \
	$(patsubst %,$(BUILD)/tidy/%/courier_config.h,smp pipe udp)
$(BUILD)/tidy/%/courier_config.h: examples/conduits/write-config
	$(call step,GEN) sh $< $* DEBUG=1 TRACE=1 STATS=1 PSHM=1 >$@

# The header that this fixture's build generates is in its record.
$(BUILD)/tidy/tests/fixtures/format-1/%: TIDY_FLAGS = -I$(BUILD)/tidy -DSTEP=1
$(patsubst %,$(BUILD)/tidy/%.ok,$(filter tests/fixtures/format-1/%.c,$(LINT_C))): $(BUILD)/tidy/made.h
$(BUILD)/tidy/made.h: $(wildcard tests/fixtures/format-1/out/default/kept/*)
	$(call step,COPY) cp $< $@
