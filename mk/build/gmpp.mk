# gmpp, its shim and its hook, laid out under $(BUILD) as they are when installed.

GMPP_PARTS := $(BUILD)/bin/gmpp $(BUILD)/lib/gmpp/gmpp-shim $(BUILD)/lib/gmpp/libgmpp-hook.so \
	$(BUILD)/lib/gmpp/libgmpp-watch.so \
	$(addprefix $(BUILD)/share/gmpp/,$(wildcard mk/*.mk profiles/*))
all: $(GMPP_PARTS)

# All but the programs' own entry points, so that a unit test can call any module.
LIBRARY_FOLDERS := $(filter-out src/front/cli src/inject/hook src/inject/watch/preload, \
	$(shell find src/front src/query src/run src/inject src/record src/lang -type d))
$(BUILD)/libgmpp.a: $(filter-out %/main.o,$(call objects,$(LIBRARY_FOLDERS)))
$(BUILD)/obj/src/lang/cc/profile.o: src/lang/cc/usual.profile
$(BUILD)/obj/src/front/cli/main.o: $(wildcard src/front/cli/help/*.txt)

$(BUILD)/bin/gmpp: $(call objects,src src/front/cli) $(BUILD)/libgmpp.a $(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -o $@ $^ $(LIBRARIES)

# The shim starts once for each compile, so it loads no library but the C one.
$(BUILD)/lib/gmpp/gmpp-shim: $(call objects,src) $(BUILD)/obj/src/inject/shim/main.o $(BUILD)/libgmpp.a \
	$(BUILD)/libbase.a
	$(call step,LINK) $(LINK) -o $@ $^

# The hook lives in other people's programs. So it has no ASan, whose run time must come first, and
# no fortified inline functions, which have the names that it defines. It needs -O2 for a tail call.
HOOK_SOURCES := $(wildcard src/inject/hook/*.c src/inject/wire/*.c) src/lang/cc/language.c \
	$(addprefix src/base/,env.c fs.c hash.c path.c text.c)
HOOK_FLAGS := -O2 -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS -fno-delete-null-pointer-checks -fPIC \
	-fvisibility=hidden -ffunction-sections -fdata-sections \
	$(if $(SANITIZE),-fno-sanitize=address -fsanitize-undefined-trap-on-error)

$(BUILD)/hookobj/%.o: %.c | $(BUILD)/have/build
	$(call step,CC) $(COMPILE) $(HOOK_FLAGS) -c $< -o $@

# Symbols are bound at load, since a lazy binding between vfork and exec would write to the parent.
$(BUILD)/lib/gmpp/libgmpp-hook.so: $(HOOK_SOURCES:%.c=$(BUILD)/hookobj/%.o)
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections,-z,now -o $@ $^

$(BUILD)/share/gmpp/%: %
	$(call step,COPY) cp $< $@

# `make preprocess` here is the fragment's goal, turned on another tree.
TREE ?= examples/mcp
GMPP := $(BUILD)/bin/gmpp
include mk/preprocess.mk
preprocess: export GMPP_GOAL_TREE = $(call gmpp.at_home,$(value TREE))
preprocess: $(GMPP_PARTS) ## preprocess TREE (examples/mcp) with GOALS, OUT, CONFIG and VIEW
