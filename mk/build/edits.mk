# hook/notice.c hashes paths.
$(BUILD)/lib/gmpp/libgmpp-hook.so: $(BUILD)/hookobj/src/base/hash.o
