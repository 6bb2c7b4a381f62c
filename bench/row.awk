# One row of the table, from lines of: side, median milliseconds, peak KiB, exit status.

function duration(ms) {
	if (ms >= 1000)
		return sprintf("%.2f s", ms / 1000)
	return sprintf(ms >= 100 ? "%.0f ms" : ms >= 10 ? "%.1f ms" : "%.2f ms", ms)
}

function cell(side) {
	return side in time ? duration(time[side]) : ""
}

function with_ratio(side) {
	return cell(side) (side in time && peer ? sprintf(", **%.1fx**", time[peer] / time[side]) : "")
}

function megabytes(side) {
	return side in peak ? sprintf("%.0f", peak[side] / 1024) : "-"
}

{
	time[$1] = $2
	peak[$1] = $3
	if ($1 ~ /^kmod/ && (!peer || $2 < time[peer]))
		peer = $1
	if ($4 != expected && $1 != "floor") {
		print $1 " exited with " $4 >"/dev/stderr"
		failed = 1
	}
}

END {
	printf "| %s | %s | %s | %s | %s | %s | %s | %s / %s |\n", title, cell("kmod30"),
		cell("kmod34"), cell("busybox"), with_ratio("modrig"), with_ratio("static"),
		cell("floor"), megabytes(peer), megabytes("modrig")
	exit failed
}
