# `make bench` runs each goal in BENCHES, one after another so that none disturbs another's times.
# `make bench-run` times `gmpp run`; ROWS='lua zlib' picks some rows, and TURNS=1 is quickest.
# See tests/bench/run.

ROWS ?= lua lua-O flat branching zlib lz4 busybox linux json-c dav1d needed sections ipxe u-boot \
	busybox-update built-lua built-busybox memory scale link
BENCHES += bench-run
RUN_BENCH_TOOLS := $(BUILD)/bench/bin/replay $(BUILD)/bench/bin/own-peak

.PHONY: bench bench-run
bench: ## run every benchmark
	@for goal in $(BENCHES); do $(MAKE) --no-print-directory $$goal || exit; done

bench-run: all $(RUN_BENCH_TOOLS) $(BUILD)/have/bench ## time gmpp run against the other ways
	@scripts/bootstrap --check $(if $(filter linux json-c dav1d ipxe u-boot,$(ROWS)),corpus)
	@tests/bench/run $(BUILD) '$(CORPUS)' $(ROWS)

$(RUN_BENCH_TOOLS): $(BUILD)/bench/bin/%: $(BUILD)/obj/tests/bench/%.o $(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -o $@ $^ -ljansson
