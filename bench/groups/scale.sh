# shellcheck shell=sh disable=SC2154,SC2034 # bench/run and bench/lib.sh share their variables
# Generated trees of two sizes, to show that time and memory grow no faster than the job.

release=6.1.0-test
for count in 4000 40000; do
	root=$work/scale
	modules=$root/lib/modules/$release
	rm -rf "$root"
	mkdir -p "$modules" "$root/etc/modprobe.d"
	: >"$modules/modules.builtin"
	: >"$modules/modules.builtin.modinfo"
	# Stacks of four modules, each with six aliases and three lines of configuration.
	seq 0 $((count - 1)) | awk -v order="$modules/modules.order" \
		-v rules="$root/etc/modprobe.d/many.conf" '{
		path = "kernel/d" int($1 / 40) "/m" $1 ".ko"
		print path >order
		printf "options m%d n=1\nalias own%d:* m%d\nblacklist other%d\n", $1, $1, $1, $1 >rules
		printf "%s parmtype=n:int%s", path, $1 % 4 ? " needs:m" $1 - 1 : ""
		for (i = 0; i < 6; i++)
			printf " alias=pci:v%08Xd%08Xsv*sd*bc*sc*i*", $1, i
		print ""
	}' | "$build/tests/support/make-modules" "$modules"

	side modrig "$stage/bin/depmod" --root "$root"
	race "depmod, $count generated modules" unchecked -r 9

	# shellcheck disable=SC2046 # a list of aliases
	ours modprobe --root "$root" -aD $(seq 0 2 $((count - 1)) |
		awk '{ printf "pci:v%08Xd00000001svsdbcsci\n", $1 }')
	race "modprobe -aD, $((count / 2)) aliases, $((count * 3)) rules" output -r 9

	ours modrig lint --root "$root"
	race "modrig lint, $((count * 3)) rules" output -r 3
done
