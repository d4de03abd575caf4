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
