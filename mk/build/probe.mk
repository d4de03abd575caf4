# The graph, like the program that holds it, leaves its memory to exit.
$(BUILD)/tests/journal: $(BUILD)/obj/src/sanitizer.o
