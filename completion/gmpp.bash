# bash completion for gmpp. Commands and options come from --help, and names from `gmpp list`.
# shellcheck shell=bash

# Prints a line for each option of the command: its name, and what it calls its value if it has one.
_gmpp_options() {
    "$program" "$command" --help | awk -F '  +' '/^  -/ {
        count = split($2, part, /,? /)
        for (i = 1; i <= count; i++)
            if (part[i] ~ /^-./) print part[i], part[count] ~ /^-/ ? "" : part[count]
    }'
}

# Prints the defined names that start with the word.
_gmpp_names() {
    "$program" where "${out[@]}" "${configs[@]}" --json -- "$word*" | sed -n 's/^[[, ]*{"name": *"\([^"]*\)".*/\1/p'
}

# Prints what the value of an option can be.
_gmpp_values() {
    local path
    case $1 in
    --config) "$program" list "${out[@]}" --configs ;;
    --target) "$program" list "${out[@]}" "${configs[@]}" --targets ;;
    --profile)
        path=$(realpath "$(type -P "$program")")
        basename -s .profile "${path%/*}"/../share/gmpp/profiles/*.profile
        ;;
    --function | --hold) [[ $word != ??* ]] || _gmpp_names ;;
    --kind) printf '%s\n' unit script all ;;
    --since) git for-each-ref --format '%(refname:short)' ;;
    --isolation) printf '%s\n' auto overlay copy ;;
    --view) printf '%s\n' expanded active; if [[ $command == show || $command == export ]]; then echo full; fi ;;
    esac
}

# Prints what `gmpp diff` can compare.
_gmpp_sides() {
    local target
    if [[ $word == *:* ]]; then
        "$program" list "${out[@]}" --config "${word%%:*}" --targets |
            while IFS= read -r target; do printf '%s\n' "${word%%:*}:$target"; done
    else
        _gmpp_values --config
        _gmpp_values --target
    fi
}

_gmpp_choices() {
    local i operands=0 out=() configs=() valued
    if ((last == 1)) || [ "$command" = help ]; then
        "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
        printf '%s\n' --help --version
        return
    fi
    valued=$(_gmpp_options | awk 'NF > 1 { printf " %s ", $1 }')
    for ((i = 2; i < last; i++)); do
        case ${words[i]} in
        --) return ;;
        -o) out=(-o "${words[i + 1]/#\~\//$HOME/}") ;;
        -o*) out=("${words[i]}") ;;
        --config) configs+=(--config "${words[i + 1]}") ;;
        --config=*) configs+=("${words[i]}") ;;
        [!-]*) ((++operands)) ;;
        esac
        [[ $valued != *" ${words[i]} "* ]] || ((++i))
    done
    if ((i > last)); then
        _gmpp_values "${words[last - 1]}"
    elif [[ $word == --*=* ]]; then
        _gmpp_values "${word%%=*}" | while IFS= read -r i; do printf '%s\n' "${word%%=*}=$i"; done
    elif [[ $word == -* ]]; then
        { _gmpp_options; echo --help; } | sort -u | cut -d ' ' -f 1
    elif [ "$command" = diff ] && ((operands < 2)); then
        _gmpp_sides
    elif [[ $command == where && $word == ??* ]]; then
        _gmpp_names
    elif [ "$command" = fragment ]; then
        printf '%s\n' preprocess gm
    fi
}

# bash cuts words at = and :, so the line is split again here; $2 is the part that bash replaces.
# Names never pass through compgen, which would expand them. With no choice, bash offers files.
_gmpp() {
    local program=${1/#\~\//$HOME/} words last word command choice done_part
    # shellcheck disable=SC2162 # a backslash quotes here, as on the line
    read -a words <<<"${COMP_LINE:0:COMP_POINT}."
    last=$((${#words[@]} - 1))
    word=${words[last]%.} command=${words[1]}
    done_part=${word%"${2//\\/}"}
    COMPREPLY=()
    while IFS= read -r choice; do
        [[ $choice != "$word"* ]] || COMPREPLY+=("$(printf %q "${choice#"$done_part"}")")
    done < <(_gmpp_choices 2>/dev/null)
}

complete -o default -F _gmpp gmpp
