/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _AMD_ZEN_EVENT_MAP_H
#define _AMD_ZEN_EVENT_MAP_H

#ifdef CONFIG_PERF_EVENTS_AMD_ZEN_EVENT_MAP
void zen_event_map_init(void);
#else
static inline void zen_event_map_init(void)
{
}
#endif

#endif
