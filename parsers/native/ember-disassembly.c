#include "parsers/native/ember-disassembly.h"

#include "model/base/ember-error.h"
#include "model/base/ember-library.h"

#include <capstone.h>
#include <glib/gi18n.h>

/* Capstone's tables need tens of thousands of relocations, which linking would add to each start.
 */
#define LIBRARY "libcapstone.so." G_STRINGIFY(CS_API_MAJOR)
#define FUNCTIONS(X) X(open) X(close) X(option) X(malloc) X(free) X(disasm_iter) X(insn_group)
#define LIBRARY_SYMBOL(name) cs_##name

#define LARGEST_FUNCTION (1024 * 1024)

EMBER_DEFINE_LIBRARY(LIBRARY, FUNCTIONS)

/* A branch's last operand, if that is a number. */
static guint64
get_target(const cs_insn *decoded, gboolean is_x86)
{
  const cs_x86 *x86 = &decoded->detail->x86;
  const cs_arm64 *arm = &decoded->detail->arm64;

  if (is_x86)
    return x86->op_count == 1 && x86->operands[0].type == X86_OP_IMM ? x86->operands[0].imm : 0;
  return arm->op_count > 0 && arm->operands[arm->op_count - 1].type == ARM64_OP_IMM
             ? arm->operands[arm->op_count - 1].imm
             : 0;
}

static EmberInstruction
describe(csh handle, const cs_insn *decoded, gboolean is_x86)
{
  gboolean is_call = is_x86 ? lib.insn_group(handle, decoded, CS_GRP_CALL)
                            : decoded->id == ARM64_INS_BL || decoded->id == ARM64_INS_BLR;
  gboolean is_branch = is_call || lib.insn_group(handle, decoded, CS_GRP_JUMP) ||
                       lib.insn_group(handle, decoded, CS_GRP_BRANCH_RELATIVE);

  return (EmberInstruction){
      decoded->address,          decoded->size, g_strdup(decoded->mnemonic),
      g_strdup(decoded->op_str), is_call,       is_branch ? get_target(decoded, is_x86) : 0};
}

/* How much to pass over where Capstone knows no instruction. On x86 that is up to the next address
 * that the line table says starts one, as decoding from within an instruction would invent others.
 */
static gsize
measure_unknown(const EmberCode *code, guint64 address, gsize left)
{
  if (code->machine != EM_X86_64)
    return MIN(left, 4);
  for (guint i = 0; i < code->lines->len; i++)
    if (g_array_index(code->lines, EmberLineEntry, i).address > address)
      return MIN(left, g_array_index(code->lines, EmberLineEntry, i).address - address);
  return left;
}

static void
clear_instruction(gpointer data)
{
  EmberInstruction *instruction = data;

  g_free(instruction->mnemonic);
  g_free(instruction->operands);
}

static const char *
open_decoder(const EmberCode *code, csh *handle)
{
  gboolean is_x86 = code->machine == EM_X86_64;

  if (!is_x86 && code->machine != EM_AARCH64)
    return _("Only machine code for x86-64 and aarch64 can be shown.");
  if (code->bytes.length > LARGEST_FUNCTION)
    return _("The function’s machine code is too large to show.");
  if (!has_library() || lib.open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64,
                                 is_x86 ? CS_MODE_64 : CS_MODE_ARM, handle) != CS_ERR_OK)
    return _("Showing machine code needs the Capstone library, which is not installed.");
  lib.option(*handle, CS_OPT_DETAIL, CS_OPT_ON);
  return NULL;
}

GArray *
ember_disassemble(const EmberCode *code, GError **error)
{
  csh handle = 0;
  const char *refusal = open_decoder(code, &handle);

  if (refusal) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, refusal);
    return NULL;
  }
  GArray *instructions = g_array_new(FALSE, FALSE, sizeof(EmberInstruction));
  cs_insn *decoded = lib.malloc(handle);

  g_array_set_clear_func(instructions, clear_instruction);
  for (gsize offset = 0; offset < code->bytes.length;) {
    const guint8 *bytes = (const guint8 *)code->bytes.data + offset;
    size_t left = code->bytes.length - offset;
    uint64_t address = code->start + offset;
    EmberInstruction instruction = {address};

    if (lib.disasm_iter(handle, &bytes, &left, &address, decoded)) {
      instruction = describe(handle, decoded, code->machine == EM_X86_64);
    } else {
      guint size = measure_unknown(code, instruction.address, code->bytes.length - offset);

      instruction = (EmberInstruction){
          instruction.address, size, g_strdup("?"),
          g_strdup_printf(ngettext("%u byte not decoded", "%u bytes not decoded", size), size)};
    }
    g_array_append_val(instructions, instruction);
    offset += instruction.size;
  }
  lib.free(decoded, 1);
  lib.close(&handle);
  return instructions;
}

static int
compare_address(gconstpointer key, gconstpointer element)
{
  guint64 address = *(const guint64 *)key;
  const EmberInstruction *instruction = element;

  return address < instruction->address ? -1 : address - instruction->address >= instruction->size;
}

guint32
ember_instructions_find(const GArray *instructions, guint64 address)
{
  const EmberInstruction *found = instructions->len
                                      ? bsearch(&address, instructions->data, instructions->len,
                                                sizeof(EmberInstruction), compare_address)
                                      : NULL;

  return found ? (guint32)(found - (const EmberInstruction *)instructions->data) : EMBER_NONE;
}
