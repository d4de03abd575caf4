# The expander against real compilers. MACRO_PROJECTS='lua' picks some; see tests/expander/corpus.

MACRO_PROJECTS ?= $(PROJECTS)
BENCHES += bench-expand
AGREE := $(BUILD)/tests/agree

test-programs: $(AGREE)
$(AGREE): $(BUILD)/obj/tests/expander/agree.o $(BUILD)/libgmpp.a $(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -o $@ $^ $(LIBRARIES)

.PHONY: corpus-macros bench-expand
corpus-macros: all $(AGREE) ## hold the expander against GCC and clang on every call in the corpus
	@tests/corpus/fetch '$(CORPUS)' $(MACRO_PROJECTS)
	@tests/expander/corpus $(BUILD) '$(CORPUS)' $(MACRO_PROJECTS)

bench-expand: all $(BUILD)/have/bench ## time gmpp expand on Lua
	@tests/corpus/fetch '$(CORPUS)' lua
	@tests/bench/expand $(BUILD) '$(CORPUS)'
