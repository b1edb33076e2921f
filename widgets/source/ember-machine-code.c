#include "widgets/source/ember-machine-code.h"

#include "model/symbols/ember-symbol.h"
#include "parsers/native/ember-disassembly.h"
#include "parsers/native/ember-finder.h"
#include "widgets/source/ember-listing.h"

#include <glib/gi18n.h>

static char *
dup_name(const char *symbol)
{
  g_autofree char *name = ember_symbol_demangle_name(symbol);

  return ember_text_sanitize(ember_text(name ? name : symbol));
}

/* Several processes may have mapped the one binary. */
static void
weigh(EmberMachineCode *self, EmberBinary *binary, const EmberMapping *own,
      const GArray *instructions)
{
  const EmberProfile *profile = self->tree->profile;

  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++) {
    const EmberAddress *place = &profile->addresses[profile->frames[frame].address];
    const EmberMapping *mapping = &profile->mappings[place->mapping];
    guint64 address;

    if (place->mapping && g_str_equal(mapping->build_id, own->build_id) &&
        g_str_equal(mapping->path, own->path) &&
        ember_binary_locate(binary, mapping, place->address, &address))
      self->frame_instructions[frame] = ember_instructions_find(instructions, address);
  }

  g_autofree EmberLineFigures *figures =
      ember_call_tree_weigh_places(self->tree, self->frame_instructions, instructions->len);
  for (guint i = 0; i < instructions->len; i++) {
    const EmberInstruction *instruction = &g_array_index(instructions, EmberInstruction, i);
    EmberListingRow row = {0, EMBER_NONE, figures[i].self, figures[i].total};

    if (instruction->target && !instruction->is_call)
      row.jump = ember_instructions_find(instructions, instruction->target);
    g_array_append_val(self->rows, row);
  }
}

static void
spell(EmberMachineCode *self, EmberBinary *binary, const GArray *instructions)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberSourceFrame));
  GString *text = g_string_new(NULL);

  for (guint32 i = 0; i < instructions->len; i++) {
    const EmberInstruction *instruction = &g_array_index(instructions, EmberInstruction, i);
    gboolean leaves =
        instruction->target && g_array_index(self->rows, EmberListingRow, i).jump == EMBER_NONE;
    const EmberSymbol *callee =
        leaves ? ember_symbol_table_find(ember_binary_get_symbols(binary), instruction->target)
               : NULL;
    g_autofree char *name = callee ? dup_name(callee->name) : NULL;

    g_string_append_printf(text, "%s%" G_GINT64_MODIFIER "x  %-7s %s%s%s", i ? "\n" : "",
                           instruction->address, instruction->mnemonic, instruction->operands,
                           name ? "  ; " : "", name ? name : "");
    ember_binary_describe(binary, instruction->address, frames);
    for (guint j = 0; j < frames->len; j++) {
      const EmberSourceFrame *frame = &g_array_index(frames, EmberSourceFrame, j);
      g_autofree char *file = frame->file ? ember_text_sanitize(ember_text(frame->file)) : NULL;

      if (file && frame->line)
        g_array_append_vals(
            self->lines,
            &(EmberCodeLine){i, frame->line, g_string_chunk_insert_const(self->files, file)}, 1);
    }
  }
  self->text = g_string_free(text, FALSE);
}

/* Returns the problem, if any. */
static char *
read_code(EmberMachineCode *self, EmberFinder *finder, const EmberAddress *place)
{
  const EmberMapping *mapping = &self->tree->profile->mappings[place->mapping];
  const char *module = ember_text_get_base_name(ember_text(mapping->path)).data;
  EmberSymbolGap gap;
  g_autoptr(EmberBinary) binary = ember_finder_open_mapping(finder, mapping, &gap);
  g_autoptr(GError) error = NULL;
  guint64 address;

  self->title = g_strdup(module);
  if (!binary)
    /* Translators: a module's name, and a reason such as "not found". */
    return g_strdup_printf(_("No machine code for %s: %s."), module,
                           ember_symbol_gap_describe(mapping->gap ? mapping->gap : gap));
  g_autoptr(EmberCode) code = ember_binary_locate(binary, mapping, place->address, &address)
                                  ? ember_binary_read_code(binary, address)
                                  : NULL;
  if (!code)
    return g_strdup(ember_elf_has_code(ember_binary_get_elf(binary))
                        ? _("No symbol says where this function’s machine code starts.")
                        : _("Only the debug file was found, which holds no machine code."));
  g_autoptr(GArray) instructions = ember_disassemble(code, &error);
  if (!instructions)
    return g_strdup(error->message);

  g_autofree char *name = dup_name(code->symbol);
  g_free(self->title);
  self->title = g_strdup_printf("%s · %s", name, module);
  weigh(self, binary, mapping, instructions);
  spell(self, binary, instructions);
  return ember_finder_get_unchecked(finder)->len
             ? g_strdup(_("No build id was recorded, so this may not be the code that ran."))
             : NULL;
}

EmberMachineCode *
ember_machine_code_new(EmberCallTree *tree, EmberFrameId frame, const EmberLoadOptions *options,
                       const char *beside, GCancellable *cancellable)
{
  const EmberProfile *profile = tree->profile;
  EmberMachineCode *self = g_atomic_rc_box_new0(EmberMachineCode);
  g_autoptr(EmberFinder) finder = ember_finder_new(options, beside, cancellable);

  self->tree = g_object_ref(tree);
  self->rows = g_array_new(FALSE, FALSE, sizeof(EmberListingRow));
  self->lines = g_array_new(FALSE, FALSE, sizeof(EmberCodeLine));
  self->files = g_string_chunk_new(1024);
  self->frame_instructions = g_new(guint32, profile->n_frames);
  for (EmberFrameId other = 0; other < profile->n_frames; other++)
    self->frame_instructions[other] = EMBER_NONE;
  self->problem = read_code(self, finder, &profile->addresses[profile->frames[frame].address]);
  return self;
}

EmberMachineCode *
ember_machine_code_ref(EmberMachineCode *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_code(gpointer data)
{
  EmberMachineCode *self = data;

  g_object_unref(self->tree);
  g_free(self->title);
  g_free(self->problem);
  g_free(self->text);
  g_array_unref(self->rows);
  g_array_unref(self->lines);
  g_free(self->frame_instructions);
  g_string_chunk_free(self->files);
}

void
ember_machine_code_unref(EmberMachineCode *self)
{
  g_atomic_rc_box_release_full(self, clear_code);
}
