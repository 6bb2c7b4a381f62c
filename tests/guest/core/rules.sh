# shellcheck shell=sh disable=SC2154,SC2016 # variables from lib.sh; commands for modprobe's shell
# modprobe.d against a real kernel: options, blacklists, commands and softdeps.

# The order in which the loaded modules went in.
load_order() {
	cut -d ' ' -f 1 /proc/modules | tac | xargs
}

configure 'options demo dolphin=1 motto="a b"' 'alias pet demo' 'blacklist vfat'
succeeds "modprobe by a configured alias" modprobe pet dolphin=2
is "$(parameter demo dolphin) $(parameter demo motto)" "2 a b" "an argument overrides an option"
rmmod demo
succeeds "an alias of a blacklisted module" modprobe fs-vfat
succeeds "-b with a module blacklisted on the kernel command line" modprobe -b nls_ascii
loaded_are "" "neither loads"

configure 'install demo echo $MODPROBE_MODULE >/tmp/ran; modprobe -i demo $CMDLINE_OPTS' \
	'remove demo echo removed >>/tmp/ran; modprobe -r -i demo'
succeeds "an install command" modprobe demo dolphin=4 'motto=$(>/tmp/injected);x'
is "$(cat /tmp/ran) $(parameter demo dolphin)" "demo 4" "it ran, and loaded the module"
is "$(parameter demo motto)" '$(>/tmp/injected);x' "shell syntax in a parameter stays text"
fails "and does not run" test -e /tmp/injected
succeeds "a remove command" modprobe -r demo
is "$(tail -n 1 /tmp/ran):$(loaded_modules)" removed: "it ran, and removed the module"

configure 'install demo false' 'install empty kill -9 $$'
fails "an install command that fails" modprobe demo
fails "an install command that is killed" modprobe empty
loaded_are "" "neither loads its module"

configure 'softdep demo pre: empty refuser no_such_module post: vfat'
succeeds "softdeps, of which one fails and one is unknown" modprobe demo
is "$(load_order)" "empty demo fat vfat" "they go in before and after the module"
succeeds "modprobe -r with softdeps" modprobe -r demo
loaded_are "" "they go out with it"

configure 'softdep demo pre: empty' 'softdep demo pre: pinned'
succeeds "two softdep lines" modprobe demo
is "$(load_order)" "empty pinned demo" "both count"
succeeds "modprobe -r with a softdep in use" modprobe -r demo
loaded_are pinned "that one stays"
echo 1 >/sys/module/pinned/parameters/release
rmmod pinned

configure 'softdep demo pre: empty' 'install demo true'
succeeds "an install command on a module with a softdep" modprobe demo
loaded_are empty "the command stands in for the load"
rmmod empty
