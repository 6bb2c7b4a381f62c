# shellcheck shell=bash
# bash completion for modrig and the module tools.

_modrig_helper=${BASH_SOURCE[0]%/*}/../../modrig/complete

_modrig() {
	local line=${COMP_LINE:0:COMP_POINT} current='' words reply

	# COMP_WORDS is also cut at "=", so the line is split afresh.
	# shellcheck disable=SC2162 # a backslash keeps a space in a word
	IFS=$' \t\n' read -a words <<<"$line"
	if [[ $line != *[[:space:]] ]]; then
		current=${words[-1]}
		unset 'words[-1]'
	fi
	mapfile -t reply < <("$_modrig_helper" "$current" "${words[@]}")

	# Readline replaces only $2, the part of the word after any "=".
	local kept=${current%"$2"}

	case ${reply[0]-} in
	files) compopt -o default ;;
	directories) compopt -o dirnames ;;
	*)
		reply=("${reply[@]:1}")
		COMPREPLY=("${reply[@]#"$kept"}")
		[[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
		;;
	esac
}

complete -F _modrig depmod insmod kmod lsmod modinfo modprobe modrig rmmod
