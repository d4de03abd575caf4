# `make bench-update` times updates and sweeps; UPDATE_ROWS picks some. See tests/bench/update.

UPDATE_ROWS ?= redis busybox units configs sweep
BENCHES += bench-update

.PHONY: bench-update
bench-update: all $(RUN_BENCH_TOOLS) $(BUILD)/have/bench ## time gmpp update and sweeps
	@$(foreach name,$(filter redis busybox,$(UPDATE_ROWS)),tests/corpus/fetch '$(CORPUS)' $(name) &&) mkdir -p '$(CORPUS)'
	@tests/bench/update $(BUILD) '$(CORPUS)' $(UPDATE_ROWS)
