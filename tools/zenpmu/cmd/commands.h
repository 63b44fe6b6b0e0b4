/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_COMMANDS_H
#define ZENPMU_COMMANDS_H

int cmd_doctor(int argc, char **argv);
int cmd_serve(int argc, char **argv);
int cmd_profile(int argc, char **argv);
int cmd_diff(int argc, char **argv);
int cmd_stat(int argc, char **argv);
int cmd_top(int argc, char **argv);

#endif
