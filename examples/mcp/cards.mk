# The cross tools, and what sets each card apart.

LANAI_HOME = /opt/lanai
export PATH := $(LANAI_HOME)/bin:/usr/bin:/bin

XCC_l4 = $(LANAI_HOME)/bin/lanai3-gcc
XCC_l7 = $(LANAI_HOME)/bin/lanai7-gcc
XCC_l9 = $(LANAI_HOME)/bin/lanai-gcc -m9.0
XCC_lX = $(LANAI_HOME)/bin/lanai-gcc -m9.0

# $(call card,GENERATION,HOST PAGE,HOST POINTER,BUS ADDRESS); the last three are sizes in bytes.
card = -DGM_LANAI_MAJOR_VERSION=$1 -DGM_PAGE_LEN=$2 -DGM_SIZEOF_UP_T=$3 -DGM_SIZEOF_DP_T=$4

CARD_l4 = $(call card,4,4096,4,4)
CARD_l7 = $(call card,7,8192,8,4)
CARD_l9 = $(call card,9,4096,4,8)
CARD_lX = $(call card,X,16384,8,8)

DEBUG = 0
TRACE = 0

XCPPFLAGS = -nostdinc -I. -I../include -DGM_MCP=1 -DGM_BUILDING_FIRMWARE=1 -DGM_BUILDING_GM=1 \
	-DGM_DEBUG=$(DEBUG) -DGM_TRACE=$(TRACE)
XCFLAGS = -O4 -Wall -B$(LANAI_HOME)/lib/gcc-lib/
XLDFLAGS = -nostdlib -Wl,--defsym,lanai=0xffffff00
