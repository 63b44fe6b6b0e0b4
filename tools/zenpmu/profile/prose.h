/* SPDX-License-Identifier: GPL-2.0-only */
/* Sentences for a terminal of 80 columns. */
#ifndef ZENPMU_PROFILE_PROSE_H
#define ZENPMU_PROFILE_PROSE_H

/* Prints @lead and @text, with later lines indented to the lead's width. Returns how many lines that took. */
int print_paragraph(const char *lead, const char *text);
/* A cost with its unit, as in "1.25 s". It is interned. */
const char *cost_text(double cost, const char *unit);

#endif
