# The readable views against real projects. VIEW_PROJECTS='lua' picks some; see tests/corpus/views.

VIEW_PROJECTS ?= lua busybox
BENCHES += bench-views

.PHONY: corpus-views bench-views
corpus-views: all ## check that the views of Lua and BusyBox keep every token
	@scripts/bootstrap --check test
	@tests/corpus/fetch '$(CORPUS)' $(VIEW_PROJECTS)
	@tests/corpus/views $(BUILD) '$(CORPUS)' $(VIEW_PROJECTS)

bench-views: all $(RUN_BENCH_TOOLS) $(BUILD)/have/bench ## time the queries on BusyBox
	@tests/corpus/fetch '$(CORPUS)' busybox
	@tests/bench/views $(BUILD) '$(CORPUS)'

$(BUILD)/tests/trace_text: $(BUILD)/obj/tests/fuzz/text_checks.o
$(BUILD)/tests/trace_text: private LIBRARIES := $(BUILD)/libgmpp.a $(BUILD)/libbase.a $(LIBRARIES)

.PHONY: fuzz-text
fuzz: fuzz-text
fuzz-text: $(BUILD)/have/fuzz ## fuzz the lexer and the reader of a compiler's output
	@$(MAKE) --no-print-directory BUILD=$(GM_FUZZ) CC=clang SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' $(GM_FUZZ)/bin/fuzz-source $(GM_FUZZ)/bin/fuzz-output
	@for kind in source output; do \
		mkdir -p $(GM_FUZZ)/$$kind && cp tests/fixtures/text/*.$$kind $(GM_FUZZ)/$$kind && \
		$(GM_FUZZ)/bin/fuzz-$$kind -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=5 \
			-verbosity=0 -print_final_stats=1 -artifact_prefix=$(GM_FUZZ)/ $(GM_FUZZ)/$$kind || exit; \
	done

$(BUILD)/bin/fuzz-source $(BUILD)/bin/fuzz-output: $(BUILD)/bin/fuzz-%: $(BUILD)/obj/tests/fuzz/text_%.o \
	$(BUILD)/obj/tests/fuzz/text_checks.o $(BUILD)/libgmpp.a $(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)
