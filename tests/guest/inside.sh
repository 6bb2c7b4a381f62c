# shellcheck shell=sh
# Helpers for scripts that run in a guest. They ask the kernel, never the tools under test.

# shellcheck disable=SC2034 # read by the tests
modules=/lib/modules/$(uname -r)

# loaded_modules: their names, sorted, on one line.
loaded_modules() {
	cut -d ' ' -f 1 /proc/modules | sort | xargs
}

# loaded_are 'NAME...' DESCRIPTION: exactly these modules are in the kernel; give them sorted.
loaded_are() {
	is "$(loaded_modules)" "$1" "$2"
}

# parameter MODULE NAME
parameter() {
	cat "/sys/module/$1/parameters/$2"
}

# wait_until COMMAND...: fails after 30 seconds.
wait_until() {
	wait_tries=300
	until "$@"; do
		wait_tries=$((wait_tries - 1))
		[ "$wait_tries" -gt 0 ] || return 1
		sleep 0.1
	done
}
