# Reads the output of "gcov -n". Prints a row for each source under lib/, and fails below 90% in all.
$1 == "File" {
	file = substr($2, 2, length($2) - 2)
}

/^Lines executed:/ && file ~ /^lib\/.*\.c$/ {
	percent = substr($2, length("executed:") + 1) + 0
	printf "%6.1f%% of %5d  %s\n", percent, $4, file | "sort -k 4"
	covered += int(percent * $4 / 100 + 0.5)
	total += $4
	file = ""
}

END {
	close("sort -k 4")
	printf "%6.1f%% of %5d  lines in lib/\n", total ? 100 * covered / total : 0, total
	exit !total || covered < 0.9 * total
}
