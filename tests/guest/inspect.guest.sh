# shellcheck shell=sh disable=SC2154 # the harness sets the variables
must depmod
must modprobe -a dummy vfat loop fuse tun vxlan nf_conntrack snd-timer
loaded=$(loaded_modules)

# shellcheck disable=SC2086 # a list of names
modrig inspect --json $loaded | jq -r '.[] | "\(.name) \(.core.total)"' >/tmp/sizes
is "$(cut -d ' ' -f 1 /tmp/sizes | xargs)" "$loaded" "inspect takes every loaded module"
while read -r name size; do
	read -r real <"/sys/module/$name/coresize"
	is $((size - real <= 4096 && real - size <= 4096)) 1 "$name: core size $size, the kernel's $real"
done </tmp/sizes

is "$(lsmod --json | jq -r '.[] | "\(.name) \(.size) \(.references) \(.holders | length) \(.state)"')" \
	"$(awk '{ print $1, $2, $3, gsub(/,/, ""), tolower($5) }' /proc/modules)" \
	"lsmod --json agrees with /proc/modules"

# shellcheck disable=SC2016 # jq's variable
is "$(modrig graph --loaded --json | jq -r '.nodes[] | .name as $user | .edges[] |
	select(.symbols != []) | "\(.name)/holders/\($user)"' | sort)" \
	"$(cd /sys/module && printf '%s\n' */holders/* | sort)" \
	"graph --loaded names the symbols behind each of the kernel's links"

ln -s kmod30 /opt/kmod30/kmod
for format in human tmpfiles devname; do
	run kmod static-nodes --format=$format
	contains "$out" net/tun "static-nodes as $format has the nodes"
	is "$out" "$(/opt/kmod30/kmod static-nodes --format=$format --output=/proc/self/fd/1)" "and agrees with kmod"
done
done_testing
