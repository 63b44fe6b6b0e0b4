/* SPDX-License-Identifier: GPL-2.0-only */
/* The terminal, its styles, and text that never wraps. */
#ifndef ZENPMU_SCREEN_PEN_H
#define ZENPMU_SCREEN_PEN_H

#define NCURSES_NOMACROS
#include <curses.h>

#include "base/buffer.h"

/* What has the alarm's style also has a mark, for terminals without colour. */
struct styles {
	attr_t graph, missing, alarm;
};

extern struct styles styles;

/* Exits if the terminal cannot be used. */
void pen_open(void);
/* Holds a text on its way to the screen. Taking it empties it. */
struct buffer *pen_buffer(void);
const char *pen_take(void);

/* The last column stays empty. */
int room_at(WINDOW *window);
/* Of printable text, in columns. */
int width_of(const char *text);
void draw(WINDOW *window, attr_t style, const char *text);
/* Pads the text to @width, or leaves out its middle. Names differ at both of their ends. */
void draw_fitted(WINDOW *window, attr_t style, const char *text, int width);
/* @share is from 0 to 1. A negative one is a gap. */
void draw_bar(WINDOW *window, attr_t style, double share, int width);
void draw_level(WINDOW *window, double share);

#endif
