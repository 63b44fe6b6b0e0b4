# SPDX-License-Identifier: GPL-2.0-only
i386_system_ss.add(files(
  'core.c',
  'device.c',
  'dispatch.c',
  'event-numbers.c',
  'events.c',
  'free-running.c',
  'ibs.c',
  'ibs-sample.c',
  'interrupt.c',
  'meter.c',
  'smn.c',
  'topology.c',
  'uncore.c',
))
