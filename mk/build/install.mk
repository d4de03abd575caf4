# `make install` copies the files below from the build folder, which has an installation's layout.
# `make dist` and `make deb` write a tarball and a Debian package into the build folder.

PREFIX ?= /usr/local

INSTALLED_PROGRAMS := bin/gmpp bin/gm-route lib/gmpp/gmpp-shim
INSTALLED_DOCS := $(addprefix share/doc/gmpp/,LICENSE $(wildcard README.md CHANGELOG.md docs/*.*))
INSTALLED_LIBRARY := $(patsubst src/gm/%,share/gmpp/%,$(wildcard src/gm/route/*))
INSTALLED := $(GMPP_PARTS:$(BUILD)/%=%) bin/gm-route $(INSTALLED_DOCS) $(INSTALLED_LIBRARY) \
	$(foreach program,gmpp gm-route,share/man/man1/$(program).1 \
		share/bash-completion/completions/$(program) share/zsh/site-functions/_$(program))
INSTALLED_FOLDERS := lib/gmpp share/gmpp share/doc/gmpp

# The folder reaches the shell as a variable, so any name will do.
install uninstall: export INSTALL_ROOT = $(DESTDIR)$(call gmpp.at_home,$(PREFIX))

.PHONY: install uninstall dist deb test-install
install: all $(INSTALLED:%=$(BUILD)/%) ## install under PREFIX (/usr/local), within DESTDIR
	@for file in $(INSTALLED); do \
		case ' $(INSTALLED_PROGRAMS) ' in *" $$file "*) mode=755 ;; *) mode=644 ;; esac; \
		install -D -m $$mode $(BUILD)/$$file -- "$$INSTALL_ROOT/$$file" || exit; \
	done
	@printf 'Installed gmpp and gm-route in %s/bin\n' "$$INSTALL_ROOT"

uninstall: ## remove what install put there
	@for file in $(INSTALLED); do rm -f -- "$$INSTALL_ROOT/$$file" || exit; done
	@for folder in $(INSTALLED_FOLDERS); do \
		[ ! -d "$$INSTALL_ROOT/$$folder" ] || find "$$INSTALL_ROOT/$$folder" -type d -empty -delete; \
	done

$(INSTALLED_DOCS:%=$(BUILD)/%): $(BUILD)/share/doc/gmpp/%: %
	$(call step,COPY) cp $< $@
$(INSTALLED_LIBRARY:%=$(BUILD)/%): $(BUILD)/share/gmpp/%: src/gm/%
	$(call step,COPY) cp $< $@
$(BUILD)/share/man/man1/gm-route.1: man/gm-route.1
	$(call step,COPY) cp $< $@
$(BUILD)/share/bash-completion/completions/%: completion/%.bash
	$(call step,COPY) cp $< $@
$(BUILD)/share/zsh/site-functions/%: completion/%
	$(call step,COPY) cp $< $@

dist: ## write a tarball of the last commit
	@[ -e .git ] || { echo 'make dist needs a git checkout' >&2; exit 2; }
	@git diff --quiet HEAD || echo 'Changes that are not committed are left out.' >&2
	@mkdir -p $(BUILD)
	git archive --prefix=gmpp-$(VERSION)/ -o $(BUILD)/gmpp-$(VERSION).tar.gz HEAD

deb: all $(BUILD)/have/deb ## write a Debian package
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb/debian/gmpp PREFIX=/usr >/dev/null
	@scripts/deb $(BUILD)/deb $(VERSION) $(BUILD)

# It builds gmpp twice more, so `make test` leaves it out.
test-install: $(BUILD)/have/test-install ## install in every way, and use it
	@$(RUN_TEST) bats --tap --print-output-on-failure tests/install >$(BUILD)/install.tap 2>&1; \
		status=$$?; scripts/tally $(BUILD)/install.tap && exit $$status
