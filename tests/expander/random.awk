# awk -v seed=N -v rounds=N -f random.awk
# Writes rounds of random macros, each followed by lines that use them. Some lines are errors.

# The same numbers under every awk.
function below(limit) {
    seed = (seed * 16807) % 2147483647
    return int(seed / 64) % limit
}

function pick(list,    items) { return items[below(split(list, items, " ")) + 1] }

function gap() { return below(3) ? " " : "" }

function call(depth, own,    name, count, text, i) {
    name = pick("F G P V W STR XSTR XSTR ID")
    count = name ~ /^(G|P)$/ ? 2 : name ~ /^(V|W)$/ ? below(4) : 1
    for (i = 0; i < count; i++)
        text = text (i ? "," : "") tokens(depth + 1, own, below(3))
    return name gap() "(" text ")"
}

# own lists the parameters, in a body.
function operand(depth, own,    kind) {
    kind = below(20)
    if (kind < 7 && own != "")
        return (below(6) ? "" : "#") pick(own)
    if (kind == 7 && own ~ /__VA/)
        return ", ## __VA_ARGS__"
    if (kind == 8 && own ~ /rest/)
        return ",##rest"
    if (kind == 9 && own ~ /__VA/ && depth == 0)
        return (below(5) ? "" : "#") "__VA_OPT__(" tokens(depth + 1, own, below(4)) ")"
    if (kind < 13 && depth < 2)
        return call(depth, own)
    if (kind == 13 && depth < 2)
        return "(" tokens(depth + 1, own, below(3)) ")"
    if (kind < 17)
        return pick("A B N AB E E COMMA F G V ID __LINE__")
    return pick("a b 1 + - [ \"s\\n\" 'c'")
}

function tokens(depth, own, count,    text, next_one, i) {
    for (i = 0; i < count; i++) {
        next_one = operand(depth, own)
        if (i > 0 && own != "" && next_one !~ /^,/ && below(5) == 0)
            text = text gap() "##" (next_one ~ /^#/ ? " " : gap())
        else
            text = text (text ~ /[A-Za-z0-9_]$/ && next_one ~ /^[A-Za-z0-9_]/ ? " " : gap())
        text = text next_one
    }
    return text
}

function define(name, parameters, own) {
    print "#undef " name "\n#define " name parameters " " tokens(0, own, below(5))
}

BEGIN {
    seed = seed * 7919 + 12345
    print "#define E\n#define COMMA ,\n#define ID(...) __VA_ARGS__"
    print "#define STR(...) #__VA_ARGS__\n#define XSTR(...) STR(__VA_ARGS__)"
    for (round = 0; round < rounds; round++) {
        define("A"); define("B"); define("N"); define("AB")
        define("F", "(x)", "x"); define("G", "(x, y)", "x y"); define("P", "(x, y)", "x y")
        define("V", "(...)", "__VA_ARGS__")
        if (below(2))
            define("W", "(x, ...)", "x __VA_ARGS__")
        else
            define("W", "(x, rest...)", "x rest")
        for (line = 0; line < 10; line++)
            print tokens(0, "", 1 + below(3)) " " call(0, "") " ;"
    }
}
