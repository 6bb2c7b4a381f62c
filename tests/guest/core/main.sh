# shellcheck shell=sh
# Runs in the guest. Each part starts and ends with no module loaded and no configuration.

# configure LINE...: the whole of modprobe.d.
configure() {
	printf '%s\n' "$@" >/etc/modprobe.d/test.conf
}

succeeds "depmod indexes the running kernel's directory" depmod
for part in loading formats rules removal concurrency; do
	# shellcheck disable=SC1090 # each part is checked on its own
	. "./core/$part.sh"
	configure ""
	# shellcheck disable=SC2046 # users come before what they use
	loaded_are "" "$part: nothing is left loaded" ||
		/opt/kmod30/rmmod -f $(cut -d ' ' -f 1 /proc/modules)
done
done_testing
