# awk -v seed=N: prints nested conditionals over macros that change on the way. Each piece of code
# starts with line_N, where N is its line. The generator is its own, so every awk agrees.
function pick(count) {
    seed = (seed * 16807) % 2147483647
    return int(seed / 7) % count
}
function one_of(list,    items) {
    return items[1 + pick(split(list, items, "@"))]
}
function put(text,    pieces) {
    print text
    line += split(text, pieces, "\n")
}
function name() {
    return "M" pick(5)
}
function term() {
    return one_of("defined " name() "@!defined(" name() ")@" name() "+0 > " pick(3) "@0@1@" \
        "TWICE(" name() "+0) == 2")
}
function condition() {
    return pick(2) ? term() : term() one_of(" && @ || @ \\\n || @ /* c\n */ && ") term()
}
function hash() {
    return one_of("#@#@#@  # @%:@/* c */ #")
}
function code() {
    put(one_of("@  @\t") "line_" (line + 1) " " one_of(name() " + " name() ";@TWICE(" name() ",\n 1) x;@" \
        "-" name() "-1; // it's@\"#if 0\" '\"';@f(TWICE(1), /* c */ " name() ");@GONE(\n2) " name()))
}
function block(depth,    count, macro) {
    for (count = depth ? pick(4) : 120; count > 0; count--) {
        macro = name()
        if (pick(4) == 0)
            put("#undef " macro (pick(4) ? "\n#define " macro " " one_of("0@1@2@-1@@" name()) : ""))
        else if (depth < 5 && pick(5) < 2)
            group(depth + 1)
        else
            code()
    }
}
function group(depth) {
    put(hash() one_of("if " condition() "@ifdef " name() "@ifndef " name()))
    block(depth)
    while (pick(3) == 0) {
        put(hash() "elif " condition())
        block(depth)
    }
    if (pick(2)) {
        put(hash() "else")
        block(depth)
    }
    put(hash() "endif" one_of("@ /* done */"))
}
BEGIN {
    seed = seed * 7919 + 104729
    put("#define TWICE(x, ...) ((x) * 2)\n#define GONE(x)")
    block(0)
}
