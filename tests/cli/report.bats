#!/usr/bin/env bats
# What `gmpp report` writes and prints. tests/browser has what the pages show.
load common
load views

site=preprocessed/report

# overview FILTER: queries the JSON inside overview.js.
overview() {
    sed 's/^receive("overview",//; s/);$//' $site/overview.js | jq -c "$1"
}

@test "report prints the path of its first page, and counts each file's lines" {
    two_targets
    built default
    run -0 --separate-stderr gmpp report
    [ "$output" = $site/index.html ]
    [ -s "$output" ]
    [ "$(overview '[.targets[].label]')" = '["big","small"]' ]
    [ "$(overview '[.files[][0]]')" = '["gen/limits_gen.h","src/conf.h","src/main.c","src/util.c"]' ]
    # Of main.c's 14 lines, each target has a branch of 2 to itself, and nothing has the #elif's 2.
    [ "$(overview '.files[2][1][0][1:4]')" = '[8,4,2]' ]
    [ "$(overview .macros.differing)" = "$(gmpp macros --json | jq length)" ]
}

@test "-o, --config and --target choose what is reported" {
    two_targets
    built default
    built other
    gmpp report
    [ "$(overview '[.targets[].label]')" = '["default:big","default:small","other:big","other:small"]' ]
    gmpp report --config other --target small
    [ "$(overview '[.configs[].name, .targets[].path]')" = '["other","small"]' ]
    mv preprocessed 'else where'
    [ "$(gmpp report -o 'else where')" = 'else where/report/index.html' ]
}

@test "a bad request is refused before anything is written" {
    run -2 gmpp report
    [ ! -e preprocessed ]
    two_targets
    built default
    run -2 gmpp report --target huge
    run -2 gmpp report main.c
    [ ! -e $site ]
}

@test "the pages name no address, and the data is ASCII whatever the source holds" {
    printf '/* \351 \303\251 \342\200\250 */\r\nint a;\r\n' >a.c
    record a.c
    gmpp report
    run -1 grep -rE 'https?:|innerHTML|insertAdjacentHTML|document\.write' $site
    run -1 grep -rP '[^\x20-\x7e]' $site/data $site/overview.js
    grep -rF '\u00E9' $site/data
}

@test "a second report leaves nothing of the first, and keeps the user's files" {
    echo 'int first_text;' >a.c
    record a.c
    gmpp report
    grep -rq first_text $site
    echo mine >$site/data/notes
    echo 'int second_text;' >a.c
    record a.c
    gmpp report
    run -1 grep -r first_text $site
    grep -rq second_text $site
    [ "$(cat $site/data/notes)" = mine ]
    [ "$(find $site/data -mindepth 1 -type d | wc -l)" = 1 ]
}

@test "a page that the user has changed stops the report, and the earlier one stays whole" {
    echo 'int a;' >a.c
    record a.c
    gmpp report
    echo '/* mine */' >>$site/app/style.css
    cp -r $site before
    run -2 gmpp report
    [[ $output == *"$site/app/style.css has been changed"* ]]
    diff -r before $site
}

@test "reports written at once leave one whole site" {
    two_targets
    built default
    gmpp report --target big &
    gmpp report --target small
    wait $!
    [ "$(echo $site/data/*)" = "$site/$(overview .data | tr -d '"')" ]
    [ "$(find $site/data -name 'file-*' | wc -l)" = "$(overview '.files | length')" ]
}

@test "an edit is followed, unless it does not preprocess, which gives status 1" {
    two_targets
    built default
    printf 'int edited_since;\n#error unfinished\n' >>src/util.c
    run -1 gmpp report
    [[ $output == *src/util.c*'marks 3 files as stale'* ]]
    [ "$(overview '[.files[] | select(.[2] == 0)[0]]')" = '["src/main.c"]' ]
    run -1 grep -r edited_since $site
    sed -i /unfinished/d src/util.c
    gmpp report
    grep -rq edited_since $site
}

@test "--as-recorded leaves edits out, and --json gives the page and the counts" {
    echo 'int recorded_text;' >a.c
    record a.c
    echo 'int edited_text;' >a.c
    gmpp report
    [ "$(overview '.configs[0].edited')" = '["a.c"]' ]
    run -0 --separate-stderr gmpp report --as-recorded --json
    [ "$(jq -c '[.page, .file_count, .complete]' <<<"$output")" = "[\"$site/index.html\",1,true]" ]
    grep -rq recorded_text $site
    run -1 grep -r edited_text $site
}

@test "what is remembered of a file is not used once a macro or a typedef behind it has changed" {
    printf '#define INNER 300\n#define OUTER ((small)INNER)\ntypedef unsigned char small;\n' >a.h
    printf '#include "a.h"\nint a = OUTER;\n' >a.c
    record a.c
    gmpp report
    grep -q '"44"' $site/data/*/file-0.js
    sed -i 's/unsigned char/short/' a.h
    gmpp report
    run -1 grep '"44"' $site/data/*/file-0.js
    sed -i 's/INNER/OTHER/' a.h
    gmpp report
    grep -q OTHER $site/data/*/file-0.js
    run -1 grep INNER $site/data/*/file-0.js
}

@test "a revision that does not exist is refused, and no site is written" {
    echo 'int a;' >a.c
    record a.c
    run -2 gmpp report --since no-such-revision
    [ ! -e $site ]
}

@test "an incomplete run gives status 1, and a site that has its problems" {
    two_targets
    echo '#error no' >>src/util.c
    run -1 gmpp run
    run -1 gmpp report
    [[ $output == *incomplete* ]]
    overview '.configs[0].problems' | grep util.c
}
