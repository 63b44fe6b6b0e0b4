// SPDX-License-Identifier: GPL-2.0-only
/* Asks a socket's firmware for its clocks. RHEL 8 has no asm/amd_hsmp.h, so the ABI is here. */
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "hsmp.h"

struct hsmp_message {
	uint32_t msg_id;
	uint16_t num_args, response_sz;
	uint32_t args[8];
	uint16_t sock_ind;
};

#define HSMP_IOCTL_CMD _IOWR(0xf8, 0, struct hsmp_message)
#define HSMP_GET_FCLK_MCLK 0x0f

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

static struct value clock_value(enum reason why, uint32_t mhz)
{
	return (struct value){ .number = mhz, .missing = why ?: mhz ? PRESENT : HSMP_ERROR };
}

void hsmp_read_clocks(int socket, struct value *fclk_mhz, struct value *memclk_mhz)
{
	struct hsmp_message message = {
		.msg_id = HSMP_GET_FCLK_MCLK,
		.response_sz = 2,
		.sock_ind = socket,
	};
	enum reason why = query(&message);

	*fclk_mhz = clock_value(why, message.args[0]);
	*memclk_mhz = clock_value(why, message.args[1]);
}
