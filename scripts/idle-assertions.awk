# Finds the commands in bats files whose failure is ignored, and exits 1 if there are any:
#
#     bin/a && bin/b    if bin/a fails, the test goes on
#     ! grep x log      never ends a test; write `run ! grep x log`
#
# Both are fine as a condition, before ||, and last in a function, whose status they become.
# So is a list that ends by leaving, as in `[ -f x ] && return`.

# Appends a line to `code`, less what is quoted or bracketed. `closers` holds what is still open.
function scan(line,    i, c, two, top) {
    for (i = 1; i <= length(line); i++) {
        c = substr(line, i, 1); two = substr(line, i, 2); top = substr(closers, 1, 1)
        if (top == "'") { if (c == top) closers = substr(closers, 2) }
        else if (c == "\\") { if (i++ == length(line)) return 0 }
        else if (top == "$") { if (c == "'") closers = substr(closers, 2) }
        else if (top == "]" ? two == "]]" : c == top) closers = substr(closers, 2)
        else if (two == "$(") { closers = ")" closers; i++ }
        else if (top == "\"") continue
        else if (two == "$'") { closers = "$" closers; i++ }
        else if (c == "'" || c == "\"") closers = c closers
        else if (c == "(") closers = ")" closers
        else if (substr(line, i, 3) == "[[ ") closers = "]" closers
        else if (c == "#" && (i == 1 || substr(line, i - 1, 1) == " ")) break
        else if (substr(line, i, 3) == "<<<") i += 2
        else if (two == "<<" && match(substr(line, i), /^<<-?['"]?[A-Z_a-z]+/)) {
            ending = substr(line, i, RLENGTH); gsub(/[^A-Z_a-z]/, "", ending); i++
        } else if (top == "") { code = code c; continue }
        if (closers == "") code = code "_"
    }
    return closers == "" && code !~ /(&&|\|) *$/
}

function judge(statement) {
    sub(/^ *(([A-Za-z_]+ *\{|\{|do|then|else) +)*/, "", statement)
    if (statement == "") return
    if (suspect != "" && statement !~ /^\} *$/) { print suspect; found = 1 }
    suspect = ""
    if (statement ~ /^(if|elif|while|until) /) return
    if (statement ~ /&& *(return|break|continue|exit|skip|false)[^&|]*$/) return
    sub(/.*\|\|/, "", statement)
    if (statement ~ /&&/) suspect = FILENAME ":" FNR ": a failure before && is ignored; use two lines"
    else if (statement ~ /^ *! /) suspect = FILENAME ":" FNR ": a bare ! cannot fail; use `run !`"
}

FNR == 1 { suspect = ending = closers = code = "" }
ending != "" { if ($1 == ending && NF == 1) ending = ""; next }
scan($0) {
    count = split(code, statements, ";")
    for (s = 1; s <= count; s++) judge(statements[s])
    code = ""
}
END { exit found }
