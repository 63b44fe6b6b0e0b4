/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_IBS_COMMAND_H
#define ZENPMU_IBS_COMMAND_H

int cmd_ibs(int argc, char **argv);

#endif
