# What the tests of the readable views share.

export COMPILERS=gcc
! command -v clang >/dev/null || COMPILERS="gcc clang"

# Prints the tokens of C text on stdin, one a line.
tokens() {
    "$TOP/tests/corpus/tokens"
}

# record FILE [FLAG...]: makes FILE the only unit, as compiled by $CC.
record() {
    local file=$1
    shift
    gmpp cc -- "$@" "$file" 2>record.log || { cat record.log && false; }
}

# built CONFIG MAKE-ARG...: records the Makefile in the current folder.
built() {
    local config=$1
    shift
    gmpp run --config "$config" -- "$@" >run.log 2>&1 || { cat run.log && false; }
}

# views_agree COMPILER FILE [FLAG...]: records FILE, which includes nothing. Its active view must
# preprocess to the compiler's own tokens, and its expanded view must hold just those.
views_agree() {
    local compiler=$1 file=$2
    shift 2
    printf 'unit.o:\n\t%s %s -c %s -o $@\n' "$compiler" "$*" "$file" >Makefile
    built default
    gmpp show "$file" --view active >"active.${file##*.}"
    gmpp show "$file" >"expanded.${file##*.}"
    "$compiler" "$@" -w -E -P "$file" | tokens >wanted
    "$compiler" "$@" -w -E -P "active.${file##*.}" | tokens | diff wanted -
    "$compiler" "$@" -w -E -P -undef "expanded.${file##*.}" | tokens | diff wanted -
}

# is COMMAND...: the command succeeds, and prints exactly what is on stdin.
is() {
    cat >is.wanted
    "$@" >is.printed
    diff is.wanted is.printed
}

# Two programs from the same sources, small and big, with a generated header.
two_targets() {
    mkdir src
    cat >Makefile <<'END'
all: small big
gen/limits_gen.h:
	mkdir -p gen && echo '#define LIMIT $(LIMIT)' >$@
LIMIT = 10
%.small.o: src/%.c gen/limits_gen.h
	gcc -Igen -DSIZE=1 $(EXTRA) -c $< -o $@
%.big.o: src/%.c gen/limits_gen.h
	gcc -Igen -DSIZE=4 -DFAST= $(EXTRA) $($*_FLAGS) -c $< -o $@
small big: %: main.%.o util.%.o
	gcc $^ -o $@
END
    cat >src/conf.h <<'END'
#ifndef CONF_H
#define CONF_H
#include "limits_gen.h"
#if SIZE > 2
#define WIDTH (SIZE * 8)
typedef long word;
#else
#define WIDTH 0
typedef short word;
#endif
#define CLAMP(x) ((x) > LIMIT ? LIMIT : (x))
#ifdef PACKED
typedef char cell;
#endif
int util(word);
#endif
END
    cat >src/main.c <<'END'
#include <stddef.h>
#include "conf.h"

/* Starts here. */
int main(void)
{
#ifdef FAST
    return util(WIDTH); /* fast */
#elif defined(NEVER)
    return 2;
#else
    return CLAMP(util(0));
#endif
}
END
    cat >src/util.c <<'END'
#include "conf.h"
int util(word w)
{
    return w == 32 ? 7 : 3;
}
END
}
