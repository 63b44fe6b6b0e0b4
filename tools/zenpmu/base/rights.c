// SPDX-License-Identifier: GPL-2.0-only
/* Gives up the capabilities that a part of the service does not need. */
#include <err.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "rights.h"
#include "sysfs.h"

/* At this level of perf_event_paranoid, Debian's kernels do not accept CAP_PERFMON. */
#define PARANOID_ADMIN_ONLY 3

struct rights {
	struct __user_cap_data_struct words[_LINUX_CAPABILITY_U32S_3];
};

static void exchange_rights(long call, struct rights *rights)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };

	if (syscall(call, &header, rights->words))
		err(EXIT_FAILURE, "cannot give up capabilities");
}

void drop_all_rights(void)
{
	exchange_rights(SYS_capset, &(struct rights){});
	/* Root would get them back by starting a program. */
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		err(EXIT_FAILURE, "cannot give up capabilities");
}

void drop_needless_admin_right(void)
{
	struct rights rights = {};
	struct __user_cap_data_struct *word = &rights.words[CAP_TO_INDEX(CAP_SYS_ADMIN)];

	exchange_rights(SYS_capget, &rights);
	if (take_first(sysfs_read("/proc/sys/kernel/perf_event_paranoid")) >= PARANOID_ADMIN_ONLY ||
	    !(rights.words[CAP_TO_INDEX(CAP_PERFMON)].effective & CAP_TO_MASK(CAP_PERFMON)))
		return;
	word->effective &= ~CAP_TO_MASK(CAP_SYS_ADMIN);
	word->permitted &= ~CAP_TO_MASK(CAP_SYS_ADMIN);
	word->inheritable &= ~CAP_TO_MASK(CAP_SYS_ADMIN);
	exchange_rights(SYS_capset, &rights);
}
