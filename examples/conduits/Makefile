# Courier: a library and a test program for each conduit.
#   make [DEBUG=1] [TRACE=1] [STATS=1] [PSHM=1]

CONDUITS = smp pipe udp
CFLAGS = -O2 -Wall
OPTIONS = DEBUG=$(DEBUG) TRACE=$(TRACE) STATS=$(STATS) PSHM=$(PSHM)

.PHONY: all clean
all: $(CONDUITS:=/ping)

define conduit
$1/courier_config.h: write-config
	mkdir -p $1
	sh write-config $1 $$(OPTIONS) >$$@

$1/%.o: %.c courier.h conduit.h $1/courier_config.h
	$$(CC) -I$1 $$(CPPFLAGS) $$(CFLAGS) -c $$< -o $$@

$1/libcourier.a: $1/courier.o $1/$1.o
	$$(AR) rcs $$@ $$^

$1/ping.o: CFLAGS += $$(PING_FLAGS)
$1/ping: $1/ping.o $1/libcourier.a
	$$(CC) $$(LDFLAGS) -o $$@ $$^
endef

$(foreach name,$(CONDUITS),$(eval $(call conduit,$(name))))

clean:
	rm -rf $(CONDUITS)
