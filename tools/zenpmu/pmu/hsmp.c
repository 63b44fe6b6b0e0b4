// SPDX-License-Identifier: GPL-2.0-only
/* Asks a socket's firmware for its figures. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "hsmp-abi.h"
#include "hsmp.h"

/* Both are in GB/s, although the kernel's header says Gbps. */
#define BANDWIDTH_IN_USE(word) ((word) >> 8 & 0xfff)
#define BANDWIDTH_MAXIMUM(word) ((word) >> 20)

/* A read-only descriptor admits only queries. It is not kept, so the module can come and go. */
static enum reason query(struct hsmp_message *message)
{
	int fd = open("/dev/hsmp", O_RDONLY | O_CLOEXEC);
	enum reason why = PRESENT;

	if (fd < 0 && (errno == EACCES || errno == EPERM))
		return HSMP_NO_PERMISSION;
	if (fd < 0)
		return errno == EMFILE ? NO_DESCRIPTORS : HSMP_ABSENT;
	if (ioctl(fd, HSMP_IOCTL_CMD, message))
		why = errno == ETIMEDOUT || errno == ETIME ? HSMP_TIMEOUT : HSMP_ERROR;
	close(fd);
	return why;
}

static struct value nonzero(enum reason why, uint32_t number)
{
	return (struct value){ .number = number, .missing = why ?: number ? PRESENT : HSMP_ERROR };
}

struct hsmp_figures hsmp_read(int socket)
{
	struct hsmp_message clocks = { HSMP_GET_FCLK_MCLK, .response_sz = 2, .sock_ind = socket };
	struct hsmp_message memory = { HSMP_GET_DDR_BANDWIDTH, .response_sz = 1,
				       .sock_ind = socket };
	enum reason why = query(&clocks);
	struct hsmp_figures figures = {
		.fclk_mhz = nonzero(why, clocks.args[0]),
		.memclk_mhz = nonzero(why, clocks.args[1]),
	};

	/* A mailbox that is silent costs 100 ms for each message. */
	why = why ?: query(&memory);
	figures.peak_gb_per_s = nonzero(why, BANDWIDTH_MAXIMUM(memory.args[0]));
	figures.memory_gb_per_s = (struct value){ .number = BANDWIDTH_IN_USE(memory.args[0]),
						  .missing = figures.peak_gb_per_s.missing };
	return figures;
}
