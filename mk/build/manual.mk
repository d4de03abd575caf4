# The man page and docs/commands.md are both made from the texts that --help prints.

$(BUILD)/share/man/man1/gmpp.1: man/gmpp.1.in scripts/manual Makefile src/front/cli/commands.def \
	$(wildcard src/front/cli/help/*.txt)
	$(call step,GEN) { sed -e 1d -e 's/@VERSION@/$(VERSION)/' -e '/^@HELP@/,$$d' $< && \
		scripts/manual man && sed '1,/^@HELP@/d' $<; } >$@

test-programs: $(BUILD)/share/man/man1/gmpp.1

.PHONY: docs
docs: ## bring docs/commands.md up to date with --help
	scripts/manual markdown >docs/commands.md
