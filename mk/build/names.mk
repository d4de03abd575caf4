# `gmpp where` and `gmpp lint` against real projects. WHERE_PROJECTS='lua' picks some for the first
# goal, and PROJECTS for the second; see tests/corpus/functions and tests/corpus/names.

WHERE_PROJECTS ?= lua u-boot
USES := $(BUILD)/tests/uses

test-programs: $(USES)
$(USES): $(BUILD)/obj/tests/expander/uses.o $(BUILD)/libgmpp.a $(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -o $@ $^ $(LIBRARIES)

.PHONY: corpus-where corpus-names
corpus-where: all ## hold gmpp where against nm and the debug lines of Lua and U-Boot
	@tests/corpus/fetch '$(CORPUS)' $(WHERE_PROJECTS)
	@tests/corpus/functions $(BUILD) '$(CORPUS)' $(WHERE_PROJECTS)

corpus-names: all $(USES) ## hold where --uses against the expander, and lint the corpus
	@tests/corpus/fetch '$(CORPUS)' $(PROJECTS)
	@tests/corpus/names $(BUILD) '$(CORPUS)' $(PROJECTS)
