# The library that is preloaded into compilers. It is built as the hook is, for the same reasons.

WATCH_SOURCES := $(wildcard src/inject/watch/preload/*.c) src/inject/watch/channel.c \
	$(addprefix src/inject/wire/,session.c rawfile.c) $(addprefix src/base/,fs.c hash.c path.c text.c)

$(BUILD)/lib/gmpp/libgmpp-watch.so: $(WATCH_SOURCES:%.c=$(BUILD)/hookobj/%.o)
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections,-z,defs,-Bsymbolic -o $@ $^
