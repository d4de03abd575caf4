# The fuzzer of the shell reader.

.PHONY: fuzz-shell
fuzz: fuzz-shell
fuzz-shell: $(BUILD)/have/fuzz ## fuzz the reader of recipes and shell scripts
	@$(MAKE) --no-print-directory BUILD=$(GM_FUZZ) CC=clang SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' $(GM_FUZZ)/bin/fuzz-shell
	@mkdir -p $(GM_FUZZ)/shell && cp tests/fixtures/text/*.shell $(GM_FUZZ)/shell
	@$(GM_FUZZ)/bin/fuzz-shell -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=5 \
		-verbosity=0 -print_final_stats=1 -artifact_prefix=$(GM_FUZZ)/ $(GM_FUZZ)/shell

$(BUILD)/bin/fuzz-shell: $(BUILD)/obj/tests/fuzz/shell.o \
	$(addprefix $(BUILD)/obj/src/inject/probe/,fate.o shell.o word.o) \
	$(BUILD)/obj/src/lang/cc/words.o $(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)
