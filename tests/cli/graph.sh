#!/bin/sh
# modrig graph.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/cli.sh"

make_tree <<-'END'
	base.ko export:b1 export:b2 export:b3
	middle.ko needs:base import:b1 import:b2 import:b3
	top.ko needs:middle "softdep=pre: hash-x post: after" alias=dev-1
	both.ko needs:middle,base alias=dev-*
	hash.ko alias=hash-x
	after.ko needs:top
	alone.ko
END

# draws DESCRIPTION ARGUMENT... <PICTURE
draws() {
	description=$1
	shift
	run modrig graph --root "$root" "$@"
	is "$out$err" "$(cat)" "$description"
}

draws "each edge is direct and has its reason, and a loop is cut" top <<'END'
top
|-- middle  symbols: middle_api
|   `-- base  symbols: b1, b2, b3 and 1 more
|-- hash  softdep pre, by the alias hash-x
`-- after  softdep post
    `-- top (see above)  symbols: top_api
END
draws "a module that is also used directly" both <<'END'
both
|-- base  symbols: base_api
`-- middle  symbols: middle_api
    `-- base  symbols: b1, b2, b3 and 1 more
END
draws "--reverse" --reverse hash alone <<'END'
hash
`-- top  softdep pre, by the alias hash-x
    `-- after  symbols: top_api
        `-- top (see above)  softdep post
alone
END

run modrig graph --root "$root" --json symbol:b1
is "$out" '{"reverse":false,"roots":[0],"nodes":[{"name":"symbol:b1","kind":"alias","path":null,"command":null,"problem":null,"edges":[{"to":1,"name":"base","reason":"alias","alias":null,"symbols":[]}]},{"name":"base","kind":"module","path":"'"$modules"'/base.ko","command":null,"problem":null,"edges":[]}]}' \
	"--json"
run modrig graph --root "$root" --dot -r middle
contains "$out" 'n1 -> n0 [label="1 symbol"];' "in --dot an arrow points at what is needed"
run modrig graph --root "$root" --dot "$(printf 'dev-"\\N&lt;\033')"
contains "$out" '[label="dev-\"\\N&amp;lt;\\x1b"' "a name stays text in --dot"

configure 'mask base' 'install middle /bin/true' 'blacklist both'
echo junk >"$modules/both.ko"
run modrig graph --root "$root" both
is "$out" "both
\`-- middle (runs /bin/true)  symbols
    \`-- base ('base' is masked by $conf/test.conf:1)  symbols: b1, b2, b3 and 1 more" \
	"rules are shown, and an unreadable file costs only its symbols"
contains "$err" "both.ko: not an ELF file" "with a warning"
configure

fails "an unknown name" modrig graph --root "$root" top nosuch
contains "$out$err" "Module nosuch not found" "is named"
fails "no name" modrig graph --root "$root"
fails "--loaded under --root" modrig graph --root "$root" --loaded

must probe -a middle alone
echo 'outside.ko needs:middle' | make_modules .
must insmod outside.ko
run modrig graph --loaded
is "$(sed 's/ (there is no module [^)]*)//' "$out_file")" 'outside
`-- middle  symbols
    `-- base  symbols
alone' "--loaded follows the kernel, even without the files"
run modrig graph -lr base
is "$(sed 's/ (there is no module [^)]*)//' "$out_file")" 'base
`-- middle  symbols
    `-- outside  symbols' "--loaded with --reverse"
fails "--loaded on a module that is not" modrig graph -l top
contains "$err" "top is not loaded" "says so"

seq 2 40 | awk '{ print "l" $1 ".ko needs:l" $1 - 1 ",r" $1 - 1; print "r" $1 ".ko needs:l" $1 - 1 ",r" $1 - 1 }
	END { print "l1.ko\nr1.ko" }' >ladder
rm "$modules/both.ko"
make_tree <ladder
run modrig graph --root "$root" l40
is "$(wc -l <"$out_file")" 155 "a ladder of diamonds takes a line for each edge"
done_testing
