/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_HSMP_H
#define ZENPMU_HSMP_H

#include "base/reason.h"

void hsmp_read_clocks(int socket, struct value *fclk_mhz, struct value *memclk_mhz);

#endif
