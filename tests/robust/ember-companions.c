#include "tests/robust/ember-companions.h"

#include "model/base/ember-absent.h"
#include "parsers/native/ember-disassembly.h"
#include "parsers/native/ember-jit.h"
#include "parsers/native/ember-kallsyms.h"

#include <sys/mman.h>
#include <unistd.h>

#define MOST_SECTIONS 8
#define ADDRESSES_PER_SECTION 64
#define STACK_START 0x7000
/* Where the tests' files put their code. */
#define JIT_START 0x5000
#define KERNEL_START 0xffffffff81000000
#define MODULE_START 0xffffffffc0000000

/* Reading it through shows a sanitizer whether it is whole. */
static void
check_text(const char *text)
{
  g_assert_true(!text || strlen(text) < G_MAXINT);
}

static void
check_frame(const EmberSourceFrame *frame)
{
  g_assert_nonnull(frame->symbol);
  check_text(frame->symbol);
  check_text(frame->function_file);
  check_text(frame->file);
}

/* With a NUL after it, as ember_regular_file_read() gives. */
static GBytes *
copy(EmberText content)
{
  char *text = g_malloc0(content.length + 1);

  if (content.length)
    memcpy(text, content.data, content.length);
  return g_bytes_new_take(text, content.length);
}

/* ELF */

static void
unwind(EmberBinary *binary, guint64 address)
{
  g_autofree EmberUnwindRule *rule = ember_binary_new_unwind_rule(binary, address);
  guint64 stack[64];
  EmberUnwindState state = {ember_binary_get_elf(binary)->machine, address, .known = G_MAXUINT32,
                            .stack_start = STACK_START, .stack = {(char *)stack, sizeof stack}};

  for (gsize i = 0; i < G_N_ELEMENTS(stack); i++)
    stack[i] = state.registers[i % EMBER_N_REGISTERS] = STACK_START + 8 * i;
  if (rule)
    ember_unwind_rule_keeps_return_address(rule);
  ember_unwind_step(&state, rule);
}

static void
disassemble(EmberBinary *binary, guint64 address)
{
  g_autoptr(EmberCode) code = ember_binary_read_code(binary, address);
  g_autoptr(GArray) instructions = code ? ember_disassemble(code, NULL) : NULL;

  if (instructions)
    g_assert_cmpuint(ember_instructions_find(instructions, address), !=, EMBER_NONE);
}

static void
visit_section(EmberBinary *binary, const GElf_Shdr *header)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberSourceFrame));

  for (guint64 i = 0; i < MIN(header->sh_size, ADDRESSES_PER_SECTION); i++) {
    guint64 address = header->sh_addr + i * (header->sh_size / ADDRESSES_PER_SECTION + 1);

    ember_binary_describe(binary, address, frames);
    for (guint j = 0; j < frames->len; j++)
      check_frame(&g_array_index(frames, EmberSourceFrame, j));
    unwind(binary, address);
    if (i == ADDRESSES_PER_SECTION * 3 / 4)
      disassemble(binary, address);
  }
}

static void
exercise_elf(EmberText content)
{
  int fd = memfd_create("elf", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
  g_autofree char *supplement_id = NULL;
  g_autoptr(EmberBinary) binary = NULL;
  Elf_Scn *section = NULL;
  GElf_Shdr header;
  EmberElf *elf;

  g_assert_cmpint(write(fd, content.data, content.length), ==, content.length);
  elf = ember_elf_open(path);
  close(fd);
  if (!elf)
    return;
  check_text(ember_dwarf_get_supplement(elf, &supplement_id));
  binary = ember_elf_has_code(elf) ? ember_binary_new(elf, NULL, NULL, EMBER_UNKNOWN)
                                   : ember_binary_new(NULL, elf, NULL, EMBER_UNKNOWN);
  for (guint n = 0; n < MOST_SECTIONS && ember_elf_next_section(elf, &section, &header);) {
    if (header.sh_flags & SHF_EXECINSTR) {
      visit_section(binary, &header);
      n++;
    }
  }
}

/* Compiled code */

static void
visit_jit(EmberJit *jit)
{
  for (guint i = 0; jit && i < 256; i++) {
    guint64 address = JIT_START + 4 * i;
    gint64 time = i % 40, since = G_MININT64, until = G_MAXINT64;
    guint32 code = ember_jit_find(jit, address, time, &since, &until);

    g_assert_true(since <= time && time < until);
    if (code == EMBER_NONE)
      continue;

    EmberSourceFrame frame = ember_jit_describe(jit, code, address);
    check_frame(&frame);
    ember_jit_is_ambiguous(jit, code, address);
  }
  g_clear_pointer(&jit, ember_jit_free);
}

static void
exercise_jitdump(EmberText content)
{
  visit_jit(ember_jit_new_from_dump(copy(content), TRUE));
  visit_jit(ember_jit_new_from_dump(copy(content), FALSE));
}

static void
exercise_jit_map(EmberText content)
{
  visit_jit(ember_jit_new_from_map(copy(content)));
}

/* It is mapped, so nothing follows it, and an empty file is not opened. */
static void
exercise_kallsyms(EmberText content)
{
  EmberKallsyms *symbols =
      content.length ? ember_kallsyms_new(g_bytes_new(content.data, content.length)) : NULL;

  if (!symbols)
    return;
  ember_kallsyms_find_name(symbols, "_text");
  for (guint64 offset = 0; offset < 0x400; offset += 0x80) {
    check_text(ember_kallsyms_find(symbols, KERNEL_START + offset, NULL));
    check_text(ember_kallsyms_find(symbols, MODULE_START + offset, "/lib/snd-hda.ko.xz"));
  }
  ember_kallsyms_free(symbols);
}

const EmberCompanion ember_companions[] = {
    {"elf", TRUE, exercise_elf},
    {"jitdump", TRUE, exercise_jitdump},
    {"jit-map", FALSE, exercise_jit_map},
    {"kallsyms", FALSE, exercise_kallsyms},
    {NULL},
};
