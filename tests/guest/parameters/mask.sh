# shellcheck shell=sh disable=SC2154 # variables from lib.sh
# A masked module cannot be loaded in any way.

ask_kernel() {
	printf '%s' "$1" >/sys/module/asker/parameters/name
}

modprobe asker
succeeds "request_module loads a module that is not masked" ask_kernel fs-vfat
loaded_are "asker fat vfat" "with its dependency"
rmmod vfat fat

configure 'alias storage fat' 'mask fat' 'softdep demo pre: fat post: vfat'
fails "a masked module by name" modprobe fat
contains "$err" "test.conf:2" "the rule is named"
fails "by alias" modprobe storage
fails "as a dependency" modprobe vfat
fails "with --ignore-install" modprobe -i fat
fails "by request_module" ask_kernel fat
fails "by request_module of its user's alias" ask_kernel fs-vfat
succeeds "as a softdep it is skipped" modprobe demo
loaded_are "asker demo" "and none of these loaded it"
rmmod demo asker
