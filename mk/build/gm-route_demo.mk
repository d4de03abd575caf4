# `make gm-route-demo` builds examples/routes and runs it on the simulator.
# With GM_HOME it builds the same sources, and gm-route, against that GM, in $(BUILD)/gm/real. It
# then only shows the table, unless HOST and ROUTE are on the command line: some shells export HOST.

GM_EXAMPLES := set-route send-via dead-link back-to-back refusals
GM_PROGRAMS := gm-route $(GM_EXAMPLES)
GM_REAL := $(GM_OUT)/real

# $(call gm_word,TEXT) is one word for the shell; $(call gm_typed,VARIABLE), what was typed for it.
gm_word = '$(subst ','\'',$1)'
gm_typed = $(if $(findstring command line,$(origin $1)),$(value $1))
GM_DEMO_BIN := $(if $(GM_HOME),$(GM_REAL),$(GM_OUT)/demo)

.PHONY: gm-route-demo
gm-route-demo: $(addprefix $(GM_DEMO_BIN)/,$(GM_PROGRAMS)) ## run the route examples [GM_HOME=dir]
	@examples/routes/run $(if $(GM_HOME)$(call gm_typed,HOST)$(call gm_typed,ROUTE),card,tour) \
		$(GM_DEMO_BIN) $(call gm_word,$(call gm_typed,HOST)) $(call gm_word,$(call gm_typed,ROUTE))

$(GM_OUT)/demo/gm-route: $(BUILD)/bin/gm-route
	$(call step,LN) ln -sf ../../bin/gm-route $@

$(GM_EXAMPLES:%=$(GM_OUT)/demo/%): $(GM_OUT)/demo/%: $(BUILD)/obj/examples/routes/%.o \
	$(BUILD)/obj/examples/routes/demo.o $(BUILD)/obj/src/gm/route/gmroute.o $(GM_TEXT) $(GM_SIM)
	$(call step,LINK) $(LINK) -o $@ $^

# The tree is looked at each time, and all that depends on it is built again. What was built for
# another tree goes first. A leading ~ is left unexpanded by shells other than bash.
.PHONY: gm-configure
gm-configure: | $(BUILD)/have/build
	@rm -f $(addprefix $(GM_REAL)/,$(GM_PROGRAMS))
	@CC=$(call gm_word,$(CC)) src/gm/configure $(call gm_word,$(GM_TREE)) $(GM_REAL)
GM_TREE = $(if $(filter ~/%,$(firstword $(GM_HOME))),$(subst ~/,$(HOME)/,$(GM_HOME)),$(GM_HOME))

$(GM_REAL)/objects/%.o: %.c gm-configure
	$(call step,CC) $(COMPILE) -Isrc/gm/route @$(GM_REAL)/cppflags -c $< -o $@

$(GM_REAL)/gm-route: $(GM_CALLERS:%.c=$(GM_REAL)/objects/%.o) $(GM_ROUTE_REST)
	$(call step,LINK) $(LINK) -o $@ $^ @$(GM_REAL)/libs -ljansson

$(GM_EXAMPLES:%=$(GM_REAL)/%): $(GM_REAL)/%: $(GM_REAL)/objects/examples/routes/%.o \
	$(GM_REAL)/objects/examples/routes/demo.o $(GM_REAL)/objects/src/gm/route/gmroute.o $(GM_TEXT)
	$(call step,LINK) $(LINK) -o $@ $^ @$(GM_REAL)/libs
