# `make corpus` holds gmpp against real builds of other people's projects; see tests/corpus/compare.
# PROJECTS='lua zlib' picks some. CORPUS is where their sources are fetched to and kept.

PROJECTS ?= lua zlib lz4 libyaml busybox redis linux seabios u-boot ipxe opensbi musl json-c dav1d fx2lafw
CORPUS ?= $(BUILD)/corpus/sources

.PHONY: corpus
corpus: all ## compare gmpp with real builds of other projects
	@scripts/bootstrap --check $(if $(filter-out lua zlib lz4,$(PROJECTS)),corpus)
	@for name in $(PROJECTS); do tests/corpus/fetch '$(CORPUS)' $$name || :; done
	@tests/corpus/compare $(BUILD)/bin/gmpp '$(CORPUS)' $(BUILD)/corpus/work $(PROJECTS)
