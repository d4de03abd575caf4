# Firmware for every card that we support.
#   make [DEBUG=1] [TRACE=1]    the control program, an image a card
#   make diag                   the LED test

.PHONY: firmware diag clean

firmware:
	$(MAKE) -C mcp

diag:
	cd diag && $(MAKE)

clean:
	$(MAKE) -C mcp clean
	$(MAKE) -C diag clean
