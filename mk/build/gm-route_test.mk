# What gm-route's tests link, its fuzzers and its benchmark.

$(BUILD)/obj/tests/unit/gm_%.o: OWN_CPPFLAGS += $(GM_INCLUDES)
$(BUILD)/tests/gm_text $(BUILD)/tests/gm_paths: $(GM_FABRIC)
$(BUILD)/tests/gm_library $(BUILD)/tests/gm_sim: $(BUILD)/obj/src/gm/route/gmroute.o $(GM_SIM)
$(BUILD)/tests/gm_library: private LIBRARIES += -Wl,--wrap=gm_host_name_to_node_id \
	-Wl,--wrap=gm_node_id_to_host_name
$(BUILD)/tests/gm_parsers: $(BUILD)/obj/tests/fuzz/gm_checks.o $(GM_SIM)

GM_CLOS := $(BUILD)/bench/bin/routes_clos
test-programs: gm-sim $(addprefix $(GM_OUT)/demo/,$(GM_PROGRAMS)) $(GM_CLOS)

$(GM_CLOS): $(BUILD)/obj/tests/bench/routes_clos.o
	$(call step,LINK) $(LINK) -o $@ $^

BENCHES += bench-routes
.PHONY: bench-routes
bench-routes: $(BUILD)/bin/gm-route $(GM_CLOS) $(BUILD)/bench/bin/own-peak $(BUILD)/have/bench
bench-routes: ## time gm-route on a Clos fabric of 1,024 hosts
	@tests/bench/routes $(BUILD)

# The fuzzers have a build folder of their own, in which what they find is kept.
FUZZ_SECONDS ?= 30
GM_FUZZ := $(BUILD)/fuzz

.PHONY: fuzz
fuzz: $(BUILD)/have/fuzz ## fuzz the .map and .routes parsers [FUZZ_SECONDS=30]
	@$(MAKE) --no-print-directory BUILD=$(GM_FUZZ) CC=clang SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' $(GM_FUZZ)/bin/fuzz-map $(GM_FUZZ)/bin/fuzz-routes
	@for kind in map routes; do \
		mkdir -p $(GM_FUZZ)/$$kind && cp tests/fixtures/gm/*.$$kind $(GM_FUZZ)/$$kind && \
		$(GM_FUZZ)/bin/fuzz-$$kind -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=5 \
			-verbosity=0 -print_final_stats=1 -artifact_prefix=$(GM_FUZZ)/ $(GM_FUZZ)/$$kind || exit; \
	done

$(BUILD)/bin/fuzz-map $(BUILD)/bin/fuzz-routes: $(BUILD)/bin/fuzz-%: \
	$(BUILD)/obj/tests/fuzz/gm_%.o $(BUILD)/obj/tests/fuzz/gm_checks.o $(GM_SIM)
	$(call step,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^
