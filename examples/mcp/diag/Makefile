include ../cards.mk

blink_l9: blink.c ../mcp/crt0.S
	$(XCC_l9) $(XCPPFLAGS) $(CARD_l9) $(XCFLAGS) $(XLDFLAGS) ../mcp/crt0.S blink.c -o $@ -lgcc

.PHONY: clean
clean:
	rm -f blink_l9
