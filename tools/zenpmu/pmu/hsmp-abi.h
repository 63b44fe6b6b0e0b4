/* SPDX-License-Identifier: GPL-2.0-only */
/* The interface of /dev/hsmp. RHEL 8 has no asm/amd_hsmp.h. */
#ifndef ZENPMU_PMU_HSMP_ABI_H
#define ZENPMU_PMU_HSMP_ABI_H

#include <stdint.h>
#include <sys/ioctl.h>

struct hsmp_message {
	uint32_t msg_id;
	uint16_t num_args, response_sz;
	uint32_t args[8];
	uint16_t sock_ind;
};

#define HSMP_IOCTL_CMD _IOWR(0xf8, 0, struct hsmp_message)
#define HSMP_GET_SOCKET_POWER 0x04
#define HSMP_GET_FCLK_MCLK 0x0f
#define HSMP_GET_DDR_BANDWIDTH 0x14

#endif
