# The store's unit test, its fuzzer and its benchmark.

# An open store, like the program that holds it, leaves its memory to exit.
$(BUILD)/tests/store $(BUILD)/tests/store_faults: $(BUILD)/obj/src/sanitizer.o

test-programs: $(BUILD)/tests/relocate
$(BUILD)/tests/relocate: $(BUILD)/obj/tests/fixtures/relocate.o $(BUILD)/obj/src/sanitizer.o $(BUILD)/libgmpp.a \
	$(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -o $@ $^ $(LIBRARIES)

RECORD_ROWS ?= reuse release memory included boards
BENCHES += bench-record

.PHONY: bench-record fuzz-manifest
bench-record: all $(RUN_BENCH_TOOLS) $(BUILD)/have/bench ## measure what a record costs and saves
	@scripts/bootstrap --check $(if $(filter memory,$(RECORD_ROWS)),corpus)
	@tests/corpus/fetch '$(CORPUS)' lua busybox $(if $(filter memory,$(RECORD_ROWS)),linux)
	@tests/bench/record $(BUILD) '$(CORPUS)' $(RECORD_ROWS)

fuzz: fuzz-manifest
fuzz-manifest: $(BUILD)/have/fuzz ## fuzz the reader of manifest.json
	@$(MAKE) --no-print-directory BUILD=$(GM_FUZZ) CC=clang SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' $(GM_FUZZ)/bin/fuzz-manifest
	@mkdir -p $(GM_FUZZ)/manifest
	@sed 's|@TREE@|/tree|g' tests/fixtures/format-1/out/default/manifest.json >$(GM_FUZZ)/manifest/seed
	@$(GM_FUZZ)/bin/fuzz-manifest -detect_leaks=0 -rss_limit_mb=0 -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=5 \
		-verbosity=0 -print_final_stats=1 -artifact_prefix=$(GM_FUZZ)/ $(GM_FUZZ)/manifest

$(BUILD)/bin/fuzz-manifest: $(BUILD)/obj/tests/fuzz/manifest.o $(BUILD)/obj/src/sanitizer.o $(BUILD)/libgmpp.a $(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)
