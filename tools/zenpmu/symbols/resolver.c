// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/resource.h>

#include "base/text.h"
#include "elf-file.h"
#include "jit-map.h"
#include "kernel.h"
#include "resolver.h"
#include "spaces.h"

void resolver_init(struct resolver *resolver, const struct sources *sources)
{
	struct rlimit files;

	*resolver = (struct resolver){
		.search = { sources, &resolver->history, "" },
		.recent = new_array(1 << RECENT_ORDER, sizeof(struct known_place)),
		.places = TUPLES(2, 1),
		.moved_code = TUPLES(1, 1),
		.unknown = intern(UNKNOWN),
		.kernel = intern("[kernel]"),
	};
	history_init(&resolver->history);
	/* libdw keeps each file open. */
	getrlimit(RLIMIT_NOFILE, &files);
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
}

void resolver_start(struct resolver *resolver, const struct recording *recording)
{
	history_finish(&resolver->history);
	resolver->search.release = intern(recording->release ?: "");
}

void resolver_keep(struct resolver *resolver)
{
	struct history *history = &resolver->history;

	for (size_t i = 0; i < history->objects.count; i++) {
		const struct object *object = pointer_of(*tuples_extra(&history->objects, i));

		if (!object->binary || !object->binary->has_symbols)
			continue;
		if (object->kind == OBJECT_JIT)
			jit_map_keep(object->binary, &history->notes);
		else if (object->kind == OBJECT_KERNEL)
			kallsyms_keep(object->binary);
		else if (object->binary->module)
			elf_file_keep(object->binary, &history->notes);
	}
}

static void warn_once(const struct resolver *resolver, struct binary *binary, const char *what,
		      const char *why)
{
	if (!binary->has_warned && !resolver->is_quiet)
		warnx("no %s %s: %s", what, binary->object->name, why);
	binary->has_warned = true;
}

static void explain_missing_name(struct resolver *resolver, struct binary *binary)
{
	const struct mapping *kernel = history_kernel(&resolver->history);

	/* Without the kernel's list, no module has names either. */
	if (binary->object->kind == OBJECT_MODULE && kernel && kernel->object->binary->trouble)
		binary = kernel->object->binary;
	if (binary->trouble)
		warn_once(resolver, binary, "names for", binary->trouble);
	else if (binary->object->kind == OBJECT_MEMORY)
		warn_once(resolver, binary, "names for",
			  "it was not executable when it was mapped");
	else
		warn_once(resolver, binary, "names for some of",
			  binary->is_stripped ? "it is stripped, and has no debug file"
					      : "it lists nothing at those addresses");
}

static bool has_file(struct resolver *resolver, struct object *object)
{
	struct binary *binary = binary_of(object, &resolver->search);

	if (!elf_file_open(binary))
		return false;
	if (!binary->has_symbols)
		elf_file_read_symbols(binary);
	binary->has_symbols = true;
	if (binary->is_on_trust && !resolver->has_warned_of_trust && !resolver->is_quiet)
		warnx("%s was recorded without a build id: if such a file has changed, names are wrong",
		      object->name);
	resolver->has_warned_of_trust |= binary->is_on_trust;
	return true;
}

static uint64_t offset_in_object(const struct mapping *mapping, uint64_t address)
{
	if (mapping->object->kind == OBJECT_JIT)
		return address;
	return address - mapping->start +
	       (mapping->object->kind == OBJECT_FILE ? mapping->offset : 0);
}

static const char *calls_text_of(const struct place *place)
{
	const char *text = place->nr_frames ? NULL : place->symbol;

	for (size_t i = 0; i < place->nr_frames; i++) {
		const struct source_frame *frame = &place->frames[i];

		text = interned("%s%s%s (%s)", text ?: "", text ? " in " : "",
				frame->function ?: place->symbol,
				frame->path ? interned("%s:%d", basename(frame->path), frame->line)
					    : "?");
	}
	return text;
}

static void add_lines(struct resolver *resolver, struct place *place, struct binary *binary,
		      uint64_t in_file)
{
	place->nr_frames = lines_at(binary, in_file, &place->frames);
	if (place->nr_frames && place->frames->path)
		place->line_text =
			interned("%s:%d", basename(place->frames->path), place->frames->line);
	if (resolver->needs_lines && !lines_exist(binary))
		warn_once(resolver, binary, "source lines for", "it has no debug information");
}

static struct place *describe(struct resolver *resolver, const struct mapping *mapping,
			      uint64_t address)
{
	struct place *place = new_array(1, sizeof(*place));
	struct object *object = mapping->object;
	struct binary *binary = binary_of(object, &resolver->search);
	struct symbol *symbol = NULL;
	bool is_in_file = false;
	uint64_t in_file;

	if (object->kind == OBJECT_KERNEL || object->kind == OBJECT_MODULE) {
		symbol = kernel_symbol(&resolver->search, mapping, address);
		is_in_file = resolver->wants_lines && object->kind == OBJECT_KERNEL &&
			     kernel_address_in_file(&resolver->search, mapping, address, &in_file);
	} else if (object->kind == OBJECT_JIT) {
		symbol = jit_map_find(binary, address);
	} else if (has_file(resolver, object)) {
		is_in_file = elf_file_address_of(mapping, address, &in_file);
		symbol = is_in_file ? symbols_find(&binary->code, in_file) : NULL;
	}

	place->object = object;
	place->object_name = object->name;
	if (!symbol || resolver->wants_lines)
		place->line_text = interned("%s+0x%" PRIx64, object->short_name,
					    offset_in_object(mapping, address));
	place->symbol = symbol ? symbol_name(symbol) : place->line_text;
	if (object->kind == OBJECT_ROUTINE)
		place->symbol = object->name;
	else if (!symbol)
		explain_missing_name(resolver, binary);
	if (is_in_file && resolver->wants_lines)
		add_lines(resolver, place, binary, in_file);
	if (resolver->needs_lines)
		place->calls_text = calls_text_of(place);
	return place;
}

static uint64_t *place_slot(struct resolver *resolver, const void *object, uint64_t offset)
{
	return tuples_extra(&resolver->places,
			    tuples_add(&resolver->places, (uint64_t[]){ word_of(object), offset }));
}

static const struct place *place_in(struct resolver *resolver, const struct mapping *mapping,
				    uint64_t address)
{
	uint64_t *slot = place_slot(resolver, mapping->object, offset_in_object(mapping, address));

	*slot = *slot ?: word_of(describe(resolver, mapping, address));
	return pointer_of(*slot);
}

static const struct place *bare_place(struct resolver *resolver, const char *object,
				      const char *symbol)
{
	uint64_t *slot = place_slot(resolver, NULL, word_of(symbol));
	struct place *place = pointer_of(*slot) ?: new_array(1, sizeof(*place));

	*place = (struct place){ symbol, object, .line_text = symbol, .calls_text = symbol };
	*slot = word_of(place);
	return place;
}

/* A guest's addresses mean nothing on the host. The process is that of its virtual machine. */
static const struct place *guest_place(struct resolver *resolver, uint64_t task)
{
	const char *side = task & IN_GUEST_KERNEL ? "kernel" : "user";

	return bare_place(resolver, interned("[guest %s]", side),
			  interned("[guest %s in process %" PRIu32 "]", side, (uint32_t)task));
}

/* NULL if the process's map lacks the address. */
static const struct place *compiled_place(struct resolver *resolver, uint32_t pid, uint64_t address)
{
	const struct mapping anywhere = { .object = history_jit_object(&resolver->history, pid) };

	if (!jit_map_find(binary_of(anywhere.object, &resolver->search), address))
		return NULL;
	return place_in(resolver, &anywhere, address);
}

static const struct mapping *moved_code(struct resolver *resolver, struct space *space,
					const struct mapping *memory)
{
	const uint64_t key = word_of(memory);
	size_t known = resolver->moved_code.count, row = tuples_add(&resolver->moved_code, &key);
	uint64_t *slot = tuples_extra(&resolver->moved_code, row);

	if (row == known)
		*slot = word_of(space_moved_code(space, &resolver->search, memory));
	return pointer_of(*slot);
}

/*
 * Runtimes keep their code in anonymous memory, in shared memory, in files of their own and on the
 * heap. So whatever is no program is looked up in the map. A child may write a map of its own for
 * memory that it has inherited.
 */
static const struct place *outside_programs(struct resolver *resolver, struct space *space,
					    const struct mapping *mapping, uint32_t pid,
					    uint64_t address)
{
	const struct place *place = compiled_place(resolver, pid, address);

	if (place || !mapping)
		return place;
	if (mapping->object->kind == OBJECT_JIT)
		place = compiled_place(resolver, mapping->object->pid, address);
	return place
		       ?: place_in(resolver, moved_code(resolver, space, mapping) ?: mapping,
				   address);
}

const struct place *resolver_find(struct resolver *resolver, uint64_t task, uint64_t time,
				  uint64_t address, struct window *window)
{
	const struct place *place = NULL;
	const struct mapping *mapping;
	struct space *space;

	if (task & IN_GUEST)
		return guest_place(resolver, task);
	space = space_of(&resolver->history, task, time, address, window);
	mapping = space_find(space, address, time, window);
	if (!is_kernel_address(address) && !(mapping && has_file(resolver, mapping->object)))
		place = outside_programs(resolver, space, mapping, task, address);
	else if (mapping)
		place = place_in(resolver, mapping, address);
	return place ?: bare_place(resolver, resolver->unknown, resolver->unknown);
}

const char *resolver_data(struct resolver *resolver, uint64_t task, uint64_t time, uint64_t address)
{
	struct space *space = space_of(&resolver->history, task, time, address, &ALWAYS);
	const struct mapping *mapping = space_find(space, address, time, &ALWAYS), *image;
	struct symbol *symbol;

	if (task & IN_GUEST)
		return intern("[guest]");
	if (is_kernel_address(address)) {
		symbol = mapping ? kernel_symbol(&resolver->search, mapping, address) : NULL;
		/* Without CONFIG_KALLSYMS_ALL, the last function seems to reach over all variables. */
		return symbol && symbol->is_variable ? symbol_name(symbol) : resolver->kernel;
	}
	image = space_find_image(space, &resolver->search, mapping, address, time);
	if (!image || !has_file(resolver, image->object))
		return mapping ? mapping->object->name : resolver->unknown;
	symbol = symbols_find(&image->object->binary->data, address - image->start + image->offset);
	return symbol ? symbol_name(symbol) : image->object->name;
}
