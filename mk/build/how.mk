# `gmpp why --how` on real projects. HOW_PROJECTS='lua' picks some, and SAMPLE=100 SEED=2 takes a
# sample of each one's dead ranges; see tests/how/corpus.

HOW_PROJECTS ?= lua zlib busybox
BENCHES += bench-how

.PHONY: corpus-how bench-how
bench-how: SAMPLE ?= 100
corpus-how: ## ask what would make each dead range of Lua, zlib and BusyBox live
bench-how: ## time that on a sample of the ranges
corpus-how bench-how: all $(BUILD)/have/bench
	@tests/corpus/fetch '$(CORPUS)' $(HOW_PROJECTS)
	@SAMPLE='$(SAMPLE)' SEED='$(SEED)' tests/how/corpus $(BUILD) '$(CORPUS)' $(HOW_PROJECTS)
