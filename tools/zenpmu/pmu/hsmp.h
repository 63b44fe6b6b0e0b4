/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_HSMP_H
#define ZENPMU_HSMP_H

#include "base/reason.h"

struct hsmp_figures {
	struct value fclk_mhz, memclk_mhz;
	struct value memory_gb_per_s, peak_gb_per_s;
};

struct hsmp_figures hsmp_read(int socket);

#endif
