# Writes a small random tree into the current folder: awk -v seed=N -f makefiles.awk
# Sources named u*.c are units, and p*.c are probes. Each unit shows all the macros that probes,
# host tools and branches can set, so a build that goes a wrong way gives a wrong text.
# Some come from files that the build generates from the variable B. Wherever a file has 1000 in it,
# that number can be edited.

# The same numbers from every awk.
function pick(count) {
    seed = (seed * 1103 + 12345) % 1048573
    return int(seed / 16) % count
}

function one_of(list, choices) {
    return choices[pick(split(list, choices, "~~")) + 1]
}

# Writes a probe that preprocesses but may not compile or link, and returns its command.
function probe(n, name) {
    name = "p" n
    print one_of("int main(void) { return 0; }~~int main(void) { return *1; }~~" \
        "int none(void); int main(void) { return none(); }") >(name ".c")
    return "$(CC) " one_of("-c ~~") name ".c -o " name ".out" one_of("~~ 2>/dev/null")
}

function unit(n, body) {
    print "#include \"h" n ".h\"\n#include \"b" n ".h\"\n#include \"plain.h\"" >("u" n ".c")
    print "int u" n "[] = {H + 0, FLAG + 0, BOARD, MK, PLAIN, 1000};\n" body >("u" n ".c")
    return "$(CC) -DFLAG=$(F" n ") -DMK=$(MK) -c u" n ".c"
}

# Returns the recipe that writes the header for unit n.
function header(n, way, test, yes, no) {
    way = pick(8)
    yes = "echo '#define H 1' >$@"
    no = "echo '#define H 2' >$@"
    if (way == 0)
        return yes
    if (way <= 2) {
        print "#include <stdio.h>\nint main(void) { return printf(\"#define H %d\\n\", " pick(99) ") < 0; }" >("ut" n ".c")
        return way == 1 ? "$(CC) -o t" n " ut" n ".c && ./t" n " >$@" one_of("~~; rm t" n) \
            : "$(CC) -c ut" n ".c\n\t$(CC) -o t" n " ut" n ".o\n\t./t" n " >$@"
    }
    test = probe(n)
    return one_of("if " test "; then " yes "; else " no "; fi~~" \
        test " && " yes " || " no "~~" \
        no "; ! " test " || " yes "~~" \
        test "; case $$? in 0) " yes ";; *) " no ";; esac~~" \
        "rm -f p" n ".out; " test "; if test -f p" n ".out; then " yes "; else " no "; fi~~" \
        "-" test "\n\tif ls p" n ".out; then " yes "; else " no "; fi~~" \
        "try() { \"$$@\"; }; try " test "; rc=$$?; " no "; [ $$rc != 0 ] || " yes) \
        one_of("~~\n\trm -f p" n ".out")
}

# Returns the recipe that compiles unit n.
function object(n, command) {
    if (pick(4) == 0) {
        command = unit(n, "#ifndef SLOW\nint fast" n " = " one_of("1~~undeclared") ";\n#endif")
        return command " || " command " -DSLOW" one_of("~~ || exit 1")
    }
    command = unit(n, "")
    return one_of(command "~~" command " || exit 1~~set -e; " command "; echo made~~" \
        "if test -n \"$(V)\"; then o=-O1; else o=-O2; fi; " command " $$o~~" \
        "c='" command "'; eval $$c~~(" command " -o u" n ".tmp) && mv u" n ".tmp $@~~" \
        command " 2>&1 | cat~~for i in 1; do " command "; done~~" command " 2>>log")
}

# Returns the rules that make b<n>.h from B, and sets goal to what unit n must depend on.
function board_header(n, way, name, text) {
    way = pick(9)
    goal = name = "b" n ".h"
    text = "sed s/@B@/$(B)/ b" n ".in"
    if (way > 2)
        print "#define BOARD (@B@ + 1000)" >("b" n ".in")
    if (way == 0)
        return name ":\n\techo '#define BOARD $(B)' >$@"
    if (way == 1) {
        print "echo \"#define BOARD ($1 + 1000)\"" >("b" n ".sh")
        return name ":\n\tsh b" n ".sh $(B) >$@"
    }
    if (way == 2) {
        print "#include <stdio.h>\nint main(int c, char **v) {" >("ub" n ".c")
        print "return printf(\"#define BOARD (%s + 1000)\\n\", v[c - 1]) < 0; }" >("ub" n ".c")
        return name ":\n\t$(CC) -o tb" n " ub" n ".c\n\t./tb" n " $(B) >$@"
    }
    if (way == 3)
        return name ": b" n ".in\n\t" text " >$@"
    if (way == 4)
        return name ": FORCE\n\t" text " >$@.new; cmp -s $@.new $@ || cp $@.new $@; rm $@.new"
    if (way == 5) {
        print name ":\n\t" text " >$@" >("b" n ".mk")
        return name ":\n\t$(MAKE) B=$(B) -f b" n ".mk"
    }
    if (way == 6)
        return name ": b" n ".tmp\n\tcp $< $@\nb" n ".tmp:\n\t" text " >$@"
    goal = "b" n ".done"
    if (way == 7)
        return goal ": b" n ".in\n\t" text " >" name "\n\techo done >$@"
    return goal ": FORCE\n\ttest -f " name " || " text " >" name
}

# Returns the lines that set MK.
function board_makefile(way) {
    way = pick(4)
    if (way <= 1)
        return "MK := $(B)1000"
    print "MK := @B@1000" >"board.in"
    return (way == 2 ? "include board.mk\nboard.mk: board.in" : "-include board.mk\nboard.mk:") \
        "\n\tsed s/@B@/$(B)/ board.in >$@"
}

BEGIN {
    count = 2 + pick(2)
    print "int main(void) { return 0; }" >"umain.c"
    print "#define PLAIN 1000" >"plain.h"
    rules = "prog: umain.o"
    for (n = 1; n <= count; n++)
        rules = rules " u" n ".o"
    rules = rules "\n\t" one_of("$(CC) -o $@ $^~~$(AR) rc $@ $^~~$(CC) -o $@ $^ && ./$@")
    for (n = 1; n <= count; n++) {
        flag = pick(3) ? n : "$(shell " probe(n "s") " && echo 1 || echo 2; rm -f p" n "s.out)"
        rules = rules "\nF" n " := " flag "\nh" n ".h:\n\t" header(n)
        rules = rules "\n" board_header(n)
        rules = rules "\nu" n ".o: u" n ".c h" n ".h " goal "\n\t" object(n)
    }
    print rules "\nB = 1\nFORCE:\n" board_makefile() >"Makefile"
}
