# `make bench-diff` times the check of a patch against many boards. See tests/bench/diff.

BENCHES += bench-diff

.PHONY: bench-diff
bench-diff: all $(RUN_BENCH_TOOLS) $(BUILD)/have/bench ## time gmpp affected and diff over many configurations
	@tests/corpus/fetch '$(CORPUS)' lua
	@tests/bench/diff $(BUILD) '$(CORPUS)'
