# The language server against Lua, its fuzzer and its benchmark.

BENCHES += bench-lsp
# $(call in_lua,FOLDER) opens a recipe that runs in a new copy of Lua, with gmpp on PATH.
in_lua = tests/corpus/fetch '$(CORPUS)' lua && rm -rf $1 && mkdir -p $1 && cp -a '$(CORPUS)/lua/.' $1 && \
	cd $1 && $(RUN_TEST) PATH='$(abspath $(BUILD))/bin':"$$PATH"

.PHONY: corpus-lsp bench-lsp fuzz-message
corpus-lsp: all $(BUILD)/have/editors ## hold the language server against the commands, across Lua
	@$(call in_lua,$(BUILD)/corpus/lsp) node '$(CURDIR)/tests/lsp/lua.mjs'

bench-lsp: all $(BUILD)/have/editors $(BUILD)/have/bench ## time the language server on Lua, built for 40 boards
	@$(call in_lua,$(BUILD)/bench/lsp) node '$(CURDIR)/tests/lsp/bench.mjs' $(EDITS)

fuzz: fuzz-message
fuzz-message: $(BUILD)/have/fuzz ## fuzz the language server's reader of messages
	@$(MAKE) --no-print-directory BUILD=$(GM_FUZZ) CC=clang SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' $(GM_FUZZ)/bin/fuzz-message
	@mkdir -p $(GM_FUZZ)/message && cp tests/fixtures/text/*.messages $(GM_FUZZ)/message
	@$(GM_FUZZ)/bin/fuzz-message -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=5 \
		-verbosity=0 -print_final_stats=1 -artifact_prefix=$(GM_FUZZ)/ $(GM_FUZZ)/message

$(BUILD)/bin/fuzz-message: $(BUILD)/obj/tests/fuzz/message.o $(BUILD)/obj/src/front/lsp/message.o \
	$(addprefix $(BUILD)/obj/src/,front/lsp/workspace.o front/lsp/position.o lang/syntax/lex.o) $(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)
