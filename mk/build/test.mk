# Every test file leaves a TAP report, so `make -j test` runs them side by side.
# tests/unit/NAME.c is a cmocka program; tests/cli/NAME.bats drives the built commands.
# TESTS='NAME...' picks some. A part of the build adds what its tests need to test-programs.

UNIT_TESTS := $(basename $(notdir $(wildcard tests/unit/*.c)))
CLI_TESTS := $(basename $(notdir $(wildcard tests/cli/*.bats)))
TESTS ?= $(CLI_TESTS) $(UNIT_TESTS)
REPORTS := $(patsubst %,$(BUILD)/tap/cli/%.tap,$(filter $(TESTS),$(CLI_TESTS))) \
	$(patsubst %,$(BUILD)/tap/unit/%.tap,$(filter $(TESTS),$(UNIT_TESTS)))

# A test file starts from a plain environment, not from inside this make, and has so many seconds.
TEST_SECONDS ?= 400
RUN_TEST = timeout --foreground -k 5 $(TEST_SECONDS) env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL -u MAKEOVERRIDES -u BUILD -u TESTS -u CC \
	-u CFLAGS -u SANITIZE -u WERROR -u V GMPP_BUILD='$(abspath $(BUILD))'
NOTE_CRASH = || { status=$$?; [ $$status = 1 ] && grep -q '^not ok' $@ || { last=$$(tail -n 30 $@ | sed 's/^/\# /'); \
	printf '%s\n' "not ok - $< ended early with status $$status (124 is a time-out)" "$$last" >>$@; }; }

.PHONY: test test-commands test-programs
test: $(REPORTS) ## run the tests
	@scripts/tally $(REPORTS)

# The tests whose results depend on the compilers that are on PATH.
test-commands: $(patsubst %,$(BUILD)/tap/cli/%.tap,$(filter-out gm-% completion manual,$(CLI_TESTS)))
	@scripts/tally $^

test-programs: all $(BUILD)/have/test

$(BUILD)/tap/cli/%.tap: tests/cli/%.bats test-programs
	$(call step,TEST) $(RUN_TEST) bats --tap --print-output-on-failure $< >$@ 2>&1 $(NOTE_CRASH)

$(BUILD)/tap/unit/%.tap: $(BUILD)/tests/% test-programs
	$(call step,TEST) $(RUN_TEST) CMOCKA_MESSAGE_OUTPUT=TAP $< >$@ 2>&1 $(NOTE_CRASH)

# A part of the build names the archives that its unit tests link, as further prerequisites.
$(patsubst %,$(BUILD)/tests/%,$(filter-out gm_%,$(UNIT_TESTS))): $(BUILD)/libgmpp.a
$(UNIT_TESTS:%=$(BUILD)/obj/tests/unit/%.o): | $(BUILD)/have/test
$(UNIT_TESTS:%=$(BUILD)/tests/%): $(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -o $@ $(filter-out %/libbase.a,$^) $(BUILD)/libbase.a -lcmocka $(LIBRARIES)
