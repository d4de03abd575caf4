# The site that `gmpp report` writes: its embedded pages, its tests in a browser, and its size.

$(BUILD)/obj/src/front/report/site.o: $(wildcard src/front/report/web/*.html src/front/report/web/app/*)

BROWSER_REPORTS := $(patsubst tests/browser/%.test.mjs,$(BUILD)/tap/browser/%.tap, \
	$(wildcard tests/browser/*.test.mjs))
BENCHES += bench-report

.PHONY: test-browser corpus-report bench-report
test-browser: $(BROWSER_REPORTS) ## test the report in headless Chromium and Firefox
	@scripts/tally $(BROWSER_REPORTS)

$(BUILD)/tap/browser/%.tap: tests/browser/%.test.mjs all
	$(call step,TEST) if command -v node >/dev/null; then $(RUN_TEST) node --test-reporter=tap $<; \
		else echo 'ok - $< # SKIP node is not installed'; fi >$@ 2>&1 $(NOTE_CRASH)

corpus-report: all $(BUILD)/have/test-browser ## hold the report against the commands, across Lua
	@if tests/corpus/fetch '$(CORPUS)' lua; then \
		GMPP_BUILD='$(abspath $(BUILD))' node tests/browser/lua.mjs '$(CORPUS)/lua'; \
		else echo 'corpus-report: skipped, since Lua cannot be fetched'; fi

bench-report: all $(RUN_BENCH_TOOLS) $(BUILD)/have/bench $(BUILD)/have/test-browser ## weigh and time the report on BusyBox
	@tests/corpus/fetch '$(CORPUS)' busybox
	@tests/bench/report $(BUILD) '$(CORPUS)'
