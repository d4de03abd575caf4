# Flags, and the rules that every part of the build shares.
# WERROR=1 makes warnings errors; SANITIZE=1 builds with ASan and UBSan (give it its own BUILD).

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef -Wvla $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
OWN_CPPFLAGS := -std=c11 -D_GNU_SOURCE -DGMPP_VERSION='"$(VERSION)"' -Isrc
# BUILD may be spelt as a relative or an absolute path, so a depfile names its object in both ways.
COMPILE = $(CC) $(OWN_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) $(SANITIZERS) -MMD -MP \
	-MT $(abspath $@) -MT $(patsubst $(CURDIR)/%,%,$(abspath $@))
LIBRARIES := -ljansson -lsqlite3 -lzstd -lelf
LINK = $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS)

# $(call step,WORD) opens a recipe line: it makes the target's folder and prints one short line.
step = $(if $(V),,@printf '  %-5s %s\n' $1 $@ && )mkdir -p $(@D) &&

# $(call objects,FOLDER...) names the objects of the C files in those folders.
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(addsuffix /*.c,$1))))

$(BUILD)/obj/%.o: %.c | $(BUILD)/have/build
	$(call step,CC) $(COMPILE) -c $< -o $@

$(BUILD)/%.a:
	$(call step,AR) rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/libbase.a: $(call objects,src/base)

# Stops with the names of the packages that a purpose (build, test...) lacks.
.PRECIOUS: $(BUILD)/have/%
$(BUILD)/have/%: scripts/packages
	@CC='$(CC)' scripts/bootstrap --check $* && mkdir -p $(@D) && touch $@

-include $(shell find $(BUILD) -name '*.d' -path '*obj/*' 2>/dev/null)
