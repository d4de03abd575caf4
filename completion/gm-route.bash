# bash completion for gm-route
# shellcheck shell=bash

_gm_route() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=
    COMPREPLY=()
    [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}

    if [ "$COMP_CWORD" = 1 ]; then
        choices='table set send listen save load trace paths verify dot --help --version'
    elif [[ $word == -* ]]; then
        case ${COMP_WORDS[1]} in
        table) choices='--unit --json' ;;
        set | save | load) choices='--unit' ;;
        send) choices='--unit --via --port' ;;
        listen) choices='--unit --port --count' ;;
        trace | verify | dot) choices='--map --down' ;;
        paths) choices='--map --down --max' ;;
        esac
    elif [[ $previous == --map || ($previous != --* && ${COMP_WORDS[1]} =~ ^(save|load|verify)$) ]]; then
        compopt -o default 2>/dev/null
        return 0
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -F _gm_route gm-route
