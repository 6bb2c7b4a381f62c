/* The devices that /sys shows. */
#pragma once

#include "base/list.h"
#include "base/table.h"

/* Keeps between scans what has been seen. Set @arena and zero the rest. */
struct device_scan {
	struct arena *arena;
	struct table paths;
	struct table modaliases;
};

/* Adds to @modaliases each one that no earlier scan has given. */
int devices_new_modaliases(struct device_scan *scan, struct list *modaliases,
			   struct modrig_error *err);
