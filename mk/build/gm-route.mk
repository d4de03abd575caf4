# gm-route, and the simulated GM that it uses. The simulator is laid out as GM is, with include/ and
# lib/libgm.a, once as GM-2 (the default) and once as GM-1.
# The files gm-route_*.mk use these variables, and are named so as to be read after this one.

GM_OUT := $(BUILD)/gm
GM_INCLUDES := -Isrc/gm/sim/include -Isrc/gm/route
TIDY_FLAGS += $(GM_INCLUDES)

# What calls GM, and so is compiled again for each GM; and what does not.
GM_CALLERS := src/gm/route/gmroute.c $(wildcard src/gm/cli/*.c)
GM_TEXT := $(BUILD)/obj/src/gm/route/gmroute_text.o
GM_FABRIC := $(call objects,src/gm/fabric) $(GM_TEXT)
GM_ROUTE_REST := $(GM_FABRIC) $(BUILD)/libbase.a
GM_SIM := $(GM_OUT)/sim2/lib/libgm.a

$(BUILD)/obj/src/gm/%.o $(BUILD)/obj/examples/routes/%.o: OWN_CPPFLAGS += $(GM_INCLUDES)

all: $(BUILD)/bin/gm-route

$(BUILD)/bin/gm-route: $(GM_CALLERS:%.c=$(BUILD)/obj/%.o) $(GM_ROUTE_REST) $(GM_SIM)
	$(call step,LINK) $(LINK) -o $@ $^ -ljansson

$(BUILD)/obj/src/gm/cli/main.o: src/gm/cli/help.txt
$(BUILD)/obj/src/gm/sim/world.o: examples/routes/two-ways.map

.PHONY: gm-sim
gm-sim: $(foreach tree,sim1 sim2,$(addprefix $(GM_OUT)/$(tree)/, \
	lib/libgm.a include/gm.h include/gm_internal.h))
gm-sim: ## build the simulator as two GM trees, gm/sim1 and gm/sim2

$(GM_OUT)/sim1/lib/libgm.a $(GM_SIM): $(filter-out %/nodes.o,$(call objects,src/gm/sim)) $(GM_FABRIC) \
	$(patsubst %,$(BUILD)/obj/src/base/%.o,buf diag hash map mem strvec text)
$(GM_OUT)/sim1/lib/libgm.a: $(GM_OUT)/obj/nodes-gm1.o
$(GM_SIM): $(BUILD)/obj/src/gm/sim/nodes.o

$(GM_OUT)/obj/nodes-gm1.o: src/gm/sim/nodes.c | $(BUILD)/have/build
	$(call step,CC) $(COMPILE) $(GM_INCLUDES) -DGM_SIM_GENERATION=1 -c $< -o $@

$(GM_OUT)/sim1/include/%.h: src/gm/sim/include/%.h
	$(call step,GEN) sed '/^#define GM_SIM_GENERATION /s/2/1/' $< >$@
$(GM_OUT)/sim2/include/%.h: src/gm/sim/include/%.h
	$(call step,GEN) cp $< $@
