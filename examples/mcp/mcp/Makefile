include ../cards.mk

IMAGES = gmcp_l4_4k gmcp_l7_8k gmcp_l9_4k gmcp_lX_16k
PARTS = start main send recv dma page debug
HEADERS = events.h mcp.h $(wildcard ../include/*.h)

.PHONY: all clean
all: $(IMAGES)

events.h: events.awk events.tab
	awk -f events.awk events.tab >$@

# $(call image,NAME,CARD): every source is compiled once for each card, as in send.l9.o.
define image
%.$2.o: %.c $$(HEADERS)
	$$(XCC_$2) $$(XCPPFLAGS) $$(CARD_$2) $$(XCFLAGS) -c $$< -o $$@

start.$2.o: crt0.S ../include/gm_config.h
	$$(XCC_$2) -o $$@ $$(XCPPFLAGS) $$(CARD_$2) -c crt0.S

$1: $$(PARTS:=.$2.o)
	$$(XCC_$2) $$(XLDFLAGS) -o $$@ $$^ -lgcc
	lanai-strip $$@
endef

$(foreach name,$(IMAGES),$(eval $(call image,$(name),$(word 2,$(subst _, ,$(name))))))

clean:
	rm -f $(IMAGES) *.o events.h
