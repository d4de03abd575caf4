# Makes one or two random edits to the C text on stdin. Set seed.
{ text[NR] = $0 }

function pick(list,    items) { return items[1 + int(rand() * split(list, items, "|"))] }

function edit(n,    kind) {
    kind = int(rand() * 9)
    if (kind == 0) text[n] = pick("|/* a */|// b|/* c\n d */") "\n" text[n]
    else if (kind == 1) text[n] = text[n] " /* e */"
    else if (kind == 2) sub(/ /, pick("  |\t| /**/ "), text[n])
    else if (kind == 3) sub(/ [=+] /, text[n] ~ /^#/ ? " \\\n&" : "\n&", text[n])
    else if (kind == 4) sub(/ \+ /, "+", text[n])
    else if (kind == 5) sub(/[0-9]+/, pick("1|2|3|4"), text[n])
    else if (kind == 6 && text[n] !~ /^#(if|el|en)/) text[n] = ""
    else if (kind == 7) text[n] = pick("#define UNUSED 1|#undef ONE|#undef ON|int more;") "\n" text[n]
    else if (kind == 8 && (text[n] text[n + 1]) !~ /#(if|el|en)/) {
        kind = text[n]; text[n] = text[n + 1]; text[n + 1] = kind
    }
}

END {
    srand(seed)
    for (count = 1 + int(rand() * 2); count > 0; count--) edit(1 + int(rand() * (NR - 1)))
    for (n = 1; n <= NR; n++) print text[n]
}
