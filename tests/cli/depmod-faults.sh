#!/bin/sh
# depmod: bad modules, and failures that must leave the old indexes standing.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/support/depmod.sh"

# stands DESCRIPTION MESSAGE COMMAND...
stands() {
	description=$1
	message=$2
	shift 2
	before=$(sums)
	fails "$description: fails" "$@"
	contains "$err" "$message" "$description: says why"
	is "$(sums)" "$before" "$description: changes nothing"
}

echo a.ko | new_tree
must index
: >"$modules/empty.ko"
echo text >"$modules/text.ko"
head -c 200 "$modules/a.ko" >"$modules/cut.ko"
stands "--strict with corrupt modules" "3 problems" index --strict
succeeds "corrupt modules" index
contains "$err" "ERROR: failed to load symbols from $modules/empty.ko: empty file" "are reported"
index_is dep "a.ko:; cut.ko:; empty.ko:; text.ko:" "and listed"

new_tree <<-'EOF'
	a.ko depends=b-c,inside,gone
	b_c.ko
EOF
echo kernel/inside.ko >"$modules/modules.builtin"
succeeds "an absent depends=" index
stands "--strict with it" "a.ko depends on gone" index --strict
contains "$err" "1 problem found" "and the others are met"

make_modules <<-'EOF'
	x.ko needs:y
	y.ko needs:z,a
	z.ko needs:x
	p.ko needs:q
	q.ko needs:p,x
	user.ko needs:p
EOF
stands cycles "ERROR: Found 5 modules in dependency cycles!" index
contains "$err" "Cycle detected: x -> y -> z -> x" "one cycle is shown"
contains "$err" "Cycle detected: p -> q -> p" "and so is the other"

echo m0.ko | new_tree
must index
awk 'BEGIN { for (i = 1; i <= 1000; i++) print "m" i ".ko needs:m" i - 1 }' | make_modules
stands "a chain of 1,001" "longer than the limit of 1000" index

# The limit on a file's size fails a write as a full disk does.
rm "$modules/m500.ko"
# shellcheck disable=SC2317 # called through stands
with_small_files() (
	trap '' XFSZ
	ulimit -f 200
	index -a
)
stands "a failed write" "cannot write $modules/modules.dep" with_small_files

echo a.ko | new_tree
must index
echo b.ko | make_modules
rm "$modules/modules.builtin"
mkdir "$modules/modules.builtin"
stands "an unreadable list" "modules.builtin: Is a directory" index
rmdir "$modules/modules.builtin"

# A zstd frame that promises 4 GiB.
printf '\050\265\057\375\240\376\377\377\377' >"$modules/huge.ko.zst"
cause="cannot decode"
! has_codec ZSTD || cause="over the limits"
stands "a module that cannot be decoded" "$cause" index

# Text from modules
new_tree <<-'EOF'
	evil.ko "alias=x\nalias fs-ext4" "softdep=pre: a\ninstall b /bin/sh" "softdep=pre: c \\" alias=fine
	escape.ko "alias=\e[2J" "weakdep=a\nb" "export:two\nlines" no:api alias=open[ alias=größe
	node.ko alias=devname:../etc/shadow alias=char-major-1-3 no:api
	words.ko "alias=devname:a c1:1" alias=char-major-1-3 no:api
	bare.ko alias=devname:bare no:api
	good.ko "softdep=pre: d" no:api
EOF
for name in 'new
line' 'co:lon' 'two words'; do
	cp "$modules/good.ko" "$modules/$name.ko"
done
succeeds "hostile text" index
index_is dep "bare.ko:; escape.ko:; evil.ko:; good.ko:; node.ko:; words.ko:" "adds no path"
index_is softdep "softdep good pre: d" "neither forges nor swallows a softdep"
index_is weakdep "" "forges no weakdep"
index_is symbols "alias symbol:evil_api evil" "forges no symbol"
index_is devname "" "forges no device node"
is "$(grep -v 'devname\|major\|^#' "$modules/modules.alias" | xargs)" \
	"alias open[ escape alias größe escape alias fine evil" "forges no alias"
is "$(probe -R fine)" evil "and the rest of the module counts"
is "$(echo "$err" | grep -c '^depmod: ')" 14 "each case has one message"
is "$(echo "$err" | grep -vc '^depmod: [[:print:]öß]*$')" 0 "with no control character"

new_tree <<-'EOF'
	a.ko needs:b
	plain/b.ko
EOF
mv "$modules/plain" "$modules/my drivers"
run index
contains "$err" "need 'my drivers/b.ko' will not load" "a space in a dependency's path is reported"

done_testing
