// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/resource.h>

#include "base/text.h"
#include "listings.h"
#include "locate.h"
#include "resolver.h"

void resolver__init(struct resolver *resolver, const struct sources *sources)
{
	struct rlimit files;

	*resolver = (struct resolver){
		.recent = new_array(1 << RECENT_ORDER, sizeof(struct known_place)),
		.places = TUPLES(2, 1),
	};
	history__init(&resolver->history, sources);
	/* libdw keeps each file open. */
	getrlimit(RLIMIT_NOFILE, &files);
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
}

void resolver__start(struct resolver *resolver, const struct recording *recording)
{
	history__finish(&resolver->history);
	resolver->release = intern(recording->release ?: "");
}

static const struct mapping *kernel_mapping(const struct resolver *resolver)
{
	const struct mappings *mappings = &resolver->history.kernel.mappings;

	for (size_t i = 0; i < mappings->count; i++) {
		if (mappings->all[i].object->kind == OBJECT_KERNEL)
			return &mappings->all[i];
	}
	return NULL;
}

/* The name of the kernel's mapping ends in that of a symbol, and its offset is that symbol's address. */
static const char *anchor_of(const struct object *kernel)
{
	return kernel->path + strlen(kernel->name);
}

static void read_symbols(struct resolver *resolver, const struct mapping *mapping)
{
	struct object *object = mapping->object;

	if (object->has_symbols)
		return;
	object->has_symbols = true;
	if (object->kind == OBJECT_KERNEL) {
		kallsyms__read(object, anchor_of(object), mapping->offset);
	} else if (object->kind == OBJECT_JIT) {
		jit_map__read(object);
	} else if (elf__open(object)) {
		elf__read_symbols(object);
		object->trouble = NULL;
		if (!object->build_id && !resolver->has_warned_of_trust)
			warnx("%s was recorded without a build id: if such a file has changed, names are wrong",
			      object->name);
		resolver->has_warned_of_trust |= !object->build_id;
	}
	if (object->trouble)
		warnx("no names for %s: %s", object->name, object->trouble);
}

/* "[name]" as kallsyms has it, from that or from the path of the module's file. */
static bool is_module(const struct object *module, const char *tag)
{
	const char *name = module->short_name + (*module->short_name == '[');

	for (tag++; *name == *tag || (*name == '-' && *tag == '_'); name++, tag++) {
		if (!*tag || *tag == ']')
			return true;
	}
	return *name == '.' && *tag == ']';
}

static struct symbol *kernel_symbol(struct resolver *resolver, const struct mapping *mapping,
				    uint64_t address)
{
	const struct mapping *kernel = kernel_mapping(resolver);
	struct symbol *symbol;

	if (!kernel)
		return NULL;
	read_symbols(resolver, kernel);
	symbol = symbols__find(&kernel->object->code, address);
	if (!symbol || symbol->start < mapping->start)
		return NULL;
	if (mapping->object->kind == OBJECT_MODULE)
		return symbol->module && is_module(mapping->object, symbol->module) ? symbol : NULL;
	return symbol->module ? NULL : symbol;
}

/* The kernel's names come from kallsyms, so of vmlinux only the lines are needed. */
static bool vmlinux_address(struct resolver *resolver, const struct mapping *mapping,
			    uint64_t address, uint64_t *in_file)
{
	struct object *kernel = mapping->object;

	if (!kernel->opened) {
		elf__attach(kernel, locate_vmlinux(kernel, resolver->release));
		kernel->anchor_in_file = kernel->module ? elf__find(kernel, anchor_of(kernel)) : 0;
	}
	*in_file = address - mapping->offset + kernel->anchor_in_file;
	return kernel->anchor_in_file;
}

static uint64_t offset_in_object(const struct mapping *mapping, uint64_t address)
{
	if (mapping->object->kind == OBJECT_JIT)
		return address;
	return address - mapping->start +
	       (mapping->object->kind == OBJECT_FILE ? mapping->offset : 0);
}

static struct place *describe(struct resolver *resolver, const struct mapping *mapping,
			      uint64_t address)
{
	struct place *place = new_array(1, sizeof(*place));
	struct object *object = mapping->object;
	struct symbol *symbol = NULL;
	bool is_in_file = false;
	uint64_t in_file;

	if (object->kind == OBJECT_KERNEL || object->kind == OBJECT_MODULE) {
		symbol = kernel_symbol(resolver, mapping, address);
		is_in_file = resolver->wants_lines && object->kind == OBJECT_KERNEL &&
			     vmlinux_address(resolver, mapping, address, &in_file);
	} else {
		read_symbols(resolver, mapping);
		in_file = address;
		is_in_file = object->module && elf__address_of(mapping, address, &in_file);
		if (is_in_file || object->kind == OBJECT_JIT)
			symbol = symbols__find(&object->code, in_file);
	}

	place->object = object;
	if (!symbol || resolver->wants_lines)
		place->line_text = interned("%s+0x%" PRIx64, object->short_name,
					    offset_in_object(mapping, address));
	place->symbol = symbol ? symbol__name(symbol) : place->line_text;
	if (object->kind == OBJECT_ROUTINE)
		place->symbol = object->name;
	if (is_in_file && resolver->wants_lines && elf__line_at(object, in_file, &place->line))
		place->line_text =
			interned("%s:%d", basename(place->line.path), place->line.number);
	return place;
}

static struct mappings *images_of(struct space *space)
{
	for (size_t i = 0; !space->has_images && i < space->mappings.count; i++) {
		const struct mapping *mapping = &space->mappings.all[i];
		struct mapping image;

		if (mapping->executable && elf__open(mapping->object) &&
		    elf__image_of(mapping, &image))
			mappings__add(&space->images, image);
	}
	space->has_images = true;
	return &space->images;
}

static const struct mapping *find_in(struct space *space, bool images, uint64_t address,
				     uint64_t time, struct window *window)
{
	const struct mapping *mapping = NULL;
	struct window at_fork = ALWAYS;

	for (; space && !mapping; space = space->parent) {
		mapping = mappings__find(images ? images_of(space) : &space->mappings, address,
					 time, window);
		time = space->fork_time;
		window = &at_fork;
	}
	return mapping;
}

static struct space *space_of(struct resolver *resolver, uint32_t pid, uint64_t time,
			      uint64_t address, struct window *window)
{
	if (is_kernel_address(address))
		return &resolver->history.kernel;
	return history__space(&resolver->history, pid, time, window);
}

static const struct place *look_up(struct resolver *resolver, uint32_t pid, uint64_t time,
				   uint64_t address, struct window *window)
{
	static struct place nowhere;
	struct space *space = space_of(resolver, pid, time, address, window);
	const struct mapping *mapping = find_in(space, false, address, time, window);
	uint64_t *slot;
	size_t row;

	if (!mapping) {
		nowhere.symbol = nowhere.line_text = nowhere.symbol ?: intern(UNKNOWN);
		return &nowhere;
	}
	row = tuples__add(&resolver->places, (uint64_t[]){ word_of(mapping->object),
							   offset_in_object(mapping, address) });
	slot = tuples__extra(&resolver->places, row);
	*slot = *slot ?: word_of(describe(resolver, mapping, address));
	return pointer_of(*slot);
}

void resolver__learn(struct resolver *resolver, struct known_place *known, uint64_t time)
{
	known->place = look_up(resolver, known->pid, time, known->address, &known->window);
}

/* A program's zeroed variables are anonymous memory inside it. Anything else has taken its place. */
static bool hides(const struct mapping *mapping, const struct mapping *image)
{
	if (!mapping || mapping->time < image->time || mapping->object == image->object)
		return false;
	return mapping->object->kind != OBJECT_MEMORY || mapping->start <= image->start;
}

const char *resolver__data(struct resolver *resolver, uint32_t pid, uint64_t time, uint64_t address)
{
	struct space *space = space_of(resolver, pid, time, address, &ALWAYS);
	const struct mapping *mapping = find_in(space, false, address, time, &ALWAYS), *image;
	struct symbol *symbol;

	if (is_kernel_address(address)) {
		symbol = mapping ? kernel_symbol(resolver, mapping, address) : NULL;
		/* Without CONFIG_KALLSYMS_ALL, the last function seems to reach over all variables. */
		return symbol && symbol->is_variable ? symbol__name(symbol) : intern("[kernel]");
	}
	image = find_in(space, true, address, time, &ALWAYS);
	if (!image || hides(mapping, image))
		return mapping ? mapping->object->name : intern(UNKNOWN);
	read_symbols(resolver, image);
	symbol = symbols__find(&image->object->data, address - image->start + image->offset);
	return symbol ? symbol__name(symbol) : image->object->name;
}
