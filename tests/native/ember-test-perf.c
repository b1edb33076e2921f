#include "tests/native/ember-test-perf.h"

#include <zstd.h>

#define USUAL_FIELDS                                                                               \
  (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |                  \
   PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)
#define FIRST_ID 100
#define HEADER_SIZE 104
/* So small that records span the compressed ones. */
#define COMPRESSED_PIECE 100

static const guint features[] = {1, 2, 4, 6, 12};

static void
put(GByteArray *out, EmberText bytes)
{
  if (bytes.length)
    g_byte_array_append(out, (const guint8 *)bytes.data, bytes.length);
}

static EmberText
get_text(const GByteArray *bytes)
{
  return (EmberText){(const char *)bytes->data, bytes->len};
}

static void
put32(GByteArray *out, guint32 value)
{
  put(out, BYTES(value));
}

static void
put64(GByteArray *out, guint64 value)
{
  put(out, BYTES(value));
}

/* With at least one zero, up to a multiple of eight bytes. */
static void
put_name(GByteArray *out, const char *name)
{
  put(out, ember_text(name));
  put(out, (EmberText){"\0\0\0\0\0\0\0", 8 - strlen(name) % 8});
}

static void
put_string(GByteArray *out, const char *text)
{
  put32(out, strlen(text) / 8 * 8 + 8);
  put_name(out, text);
}

static void
put_record(GByteArray *out, guint32 type, guint16 misc, EmberText body)
{
  struct perf_event_header header = {type, misc, sizeof header + body.length};

  g_assert_cmpuint(header.size, >, body.length);
  put(out, BYTES(header));
  put(out, body);
}

EmberTestPerf *
ember_test_perf_new(void)
{
  EmberTestPerf *self = g_new(EmberTestPerf, 1);

  *self = (EmberTestPerf){
      "x86_64",           .attrs = g_array_new(FALSE, FALSE, sizeof(struct perf_event_attr)),
      g_ptr_array_new(),  g_byte_array_new(),
      g_byte_array_new(), g_string_new(NULL)};
  return self;
}

void
ember_test_perf_free(EmberTestPerf *self)
{
  g_array_unref(self->attrs);
  g_ptr_array_unref(self->names);
  g_byte_array_unref(self->records);
  g_byte_array_unref(self->build_ids);
  g_string_free(self->formats, TRUE);
  g_free(self);
}

guint
ember_test_perf_event(EmberTestPerf *self, const char *name, struct perf_event_attr attr)
{
  attr.size = sizeof attr;
  attr.sample_type |= USUAL_FIELDS;
  attr.sample_id_all = TRUE;
  g_array_append_val(self->attrs, attr);
  g_ptr_array_add(self->names, (gpointer)name);
  /* One layout serves as both the switch's and the wake-up's. */
  if (attr.type == PERF_TYPE_TRACEPOINT)
    g_string_append_printf(
        self->formats,
        "name: %s\nID: %llu\nformat:\n"
        "\tfield:pid_t pid;\toffset:0;\tsize:4;\tsigned:1;\n"
        "\tfield:pid_t next_pid;\toffset:0;\tsize:4;\tsigned:1;\n"
        "\tfield:long prev_state;\toffset:4;\tsize:8;\tsigned:1;\n\nprint fmt: \n",
        strchr(name, ':') + 1, attr.config);
  return self->attrs->len - 1;
}

guint
ember_test_perf_clock(EmberTestPerf *self, guint64 registers)
{
  return ember_test_perf_event(
      self, "cpu-clock",
      (struct perf_event_attr){PERF_TYPE_SOFTWARE,
                               .sample_type =
                                   registers ? PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER : 0,
                               .sample_regs_user = registers});
}

void
ember_test_perf_build_id(EmberTestPerf *self, const char *path, const char *id)
{
  g_autoptr(GByteArray) body = g_byte_array_new();
  char bytes[24] = {[20] = (char)(strlen(id) / 2)};

  for (gsize i = 0; id[i]; i++)
    bytes[i / 2] = (char)((guint8)bytes[i / 2] << 4 | g_ascii_xdigit_value(id[i]));
  put32(body, -1);
  put(body, BYTES(bytes));
  put_name(body, path);
  put_record(self->build_ids, 67, PERF_RECORD_MISC_USER | 1 << 15, get_text(body));
}

/* Records */

void
ember_test_perf_record(EmberTestPerf *self, guint32 type, guint16 misc, guint32 pid, guint32 tid,
                       guint64 time, EmberText body)
{
  g_autoptr(GByteArray) whole = g_byte_array_new();

  put(whole, body);
  put32(whole, pid);
  put32(whole, tid);
  put64(whole, time);
  put64(whole, self->cpu);
  put64(whole, FIRST_ID);
  put_record(self->records, type, misc, get_text(whole));
}

void
ember_test_perf_map(EmberTestPerf *self, gint32 pid, guint64 time, const char *path, guint64 start,
                    guint64 size, guint64 offset, guint64 inode)
{
  g_autoptr(GByteArray) body = g_byte_array_new();
  guint64 fields[] = {start, size, offset, 0, inode, 0, 0};

  put32(body, pid);
  put32(body, pid);
  put(body, BYTES(fields));
  put_name(body, path);
  ember_test_perf_record(self, PERF_RECORD_MMAP2,
                         pid < 0 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, pid, pid, time,
                         get_text(body));
}

void
ember_test_perf_exec(EmberTestPerf *self, guint32 pid, guint64 time, const char *name)
{
  g_autoptr(GByteArray) body = g_byte_array_new();

  put32(body, pid);
  put32(body, pid);
  put_name(body, name);
  ember_test_perf_record(self, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, pid, pid, time,
                         get_text(body));
}

void
ember_test_perf_fork(EmberTestPerf *self, guint32 pid, guint32 tid, guint32 parent, guint64 time)
{
  guint32 body[6] = {pid, parent, tid, parent};

  ember_test_perf_record(self, PERF_RECORD_FORK, 0, parent, parent, time, BYTES(body));
}

static gboolean
is_kernel(guint64 address)
{
  return address >> 63 != 0;
}

static void
put_chain(GByteArray *out, const guint64 *chain)
{
  g_autoptr(GByteArray) entries = g_byte_array_new();

  for (gsize i = 0; chain && chain[i]; i++) {
    if (i == 0 || is_kernel(chain[i]) != is_kernel(chain[i - 1]))
      put64(entries, is_kernel(chain[i]) ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER);
    put64(entries, chain[i]);
  }
  put64(out, entries->len / 8);
  put(out, get_text(entries));
}

void
ember_test_perf_sample(EmberTestPerf *self, EmberTestSample sample)
{
  guint64 type = g_array_index(self->attrs, struct perf_event_attr, sample.event).sample_type;
  guint64 ip = sample.chain ? sample.chain[0] : 0;
  g_autoptr(GByteArray) body = g_byte_array_new();

  put64(body, FIRST_ID + sample.event);
  put64(body, ip);
  put32(body, sample.pid);
  put32(body, sample.tid ? sample.tid : sample.pid);
  put64(body, sample.time);
  put64(body, self->cpu);
  put64(body, sample.period ? sample.period : 1000);
  put(body, sample.counts);
  put_chain(body, sample.chain);
  if (type & PERF_SAMPLE_RAW)
    put32(body, sample.raw.length);
  put(body, sample.raw);
  if (type & PERF_SAMPLE_BRANCH_STACK)
    put64(body, sample.branches.length / 24);
  put(body, sample.branches);
  if (type & PERF_SAMPLE_REGS_USER)
    put64(body, PERF_SAMPLE_REGS_ABI_64);
  put(body, sample.registers);
  if (type & PERF_SAMPLE_STACK_USER)
    put64(body, sample.stack.length);
  put(body, sample.stack);
  if (sample.stack.length)
    put64(body, sample.stack.length);
  put_record(self->records, PERF_RECORD_SAMPLE,
             is_kernel(ip) ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, get_text(body));
}

/* Containers */

static void
put_records(EmberTestPerf *self, GByteArray *out)
{
  ZSTD_CStream *zstd = self->compresses ? ZSTD_createCStream() : NULL;

  if (!zstd)
    put(out, get_text(self->records));
  for (gsize at = 0; zstd && at < self->records->len; at += COMPRESSED_PIECE) {
    guint64 piece[COMPRESSED_PIECE] = {0};
    ZSTD_inBuffer in = {self->records->data + at, MIN(COMPRESSED_PIECE, self->records->len - at)};
    ZSTD_outBuffer packed = {piece + 1, sizeof piece - 8};

    g_assert_cmpuint(ZSTD_compressStream2(zstd, &packed, &in, ZSTD_e_flush), ==, 0);
    piece[0] = packed.pos;
    /* Newer versions of perf state the size, and pad. */
    if (at / COMPRESSED_PIECE % 2)
      put_record(out, 83, 0, (EmberText){(char *)piece, (packed.pos + 15) / 8 * 8});
    else
      put_record(out, 81, 0, (EmberText){packed.dst, packed.pos});
  }
  ZSTD_freeCStream(zstd);
}

GBytes *
ember_test_perf_steal_records(EmberTestPerf *self)
{
  GByteArray *out = g_byte_array_new();

  put_records(self, out);
  g_byte_array_set_size(self->records, 0);
  return g_byte_array_free_to_bytes(out);
}

static void
put_feature(EmberTestPerf *self, guint feature, GByteArray *out)
{
  if (feature == 1)
    put_name(out, self->formats->str);
  else if (feature == 2)
    put(out, get_text(self->build_ids));
  else if (feature != 12)
    put_string(out, feature == 4 ? "0.1-test" : self->arch);
  if (feature != 12)
    return;
  put32(out, self->attrs->len);
  put32(out, sizeof(struct perf_event_attr));
  for (guint i = 0; i < self->attrs->len; i++) {
    put(out, BYTES(g_array_index(self->attrs, struct perf_event_attr, i)));
    put32(out, 1);
    put_string(out, self->names->pdata[i]);
    put64(out, FIRST_ID + i);
  }
}

GBytes *
ember_test_perf_to_file(EmberTestPerf *self)
{
  g_autoptr(GByteArray) records = g_byte_array_new();
  g_autoptr(GByteArray) sections = g_byte_array_new();
  GByteArray *out = g_byte_array_new();
  guint64 n_attrs = self->attrs->len, attr_size = sizeof(struct perf_event_attr) + 16;
  guint64 attrs_at = HEADER_SIZE + 8 * n_attrs, data_at = attrs_at + n_attrs * attr_size;
  guint64 header[12] = {HEADER_SIZE, attr_size, attrs_at, n_attrs * attr_size, data_at};

  put_records(self, records);
  header[5] = records->len;
  for (gsize i = 0; i < G_N_ELEMENTS(features); i++)
    header[8] |= 1u << features[i];
  put(out, ember_text("PERFILE2"));
  put(out, BYTES(header));
  for (guint i = 0; i < n_attrs; i++)
    put64(out, FIRST_ID + i);
  for (guint i = 0; i < n_attrs; i++) {
    put(out, BYTES(g_array_index(self->attrs, struct perf_event_attr, i)));
    put64(out, HEADER_SIZE + 8 * i);
    put64(out, 8);
  }
  put(out, get_text(records));
  for (gsize i = 0; i < G_N_ELEMENTS(features); i++) {
    guint start = sections->len;

    put_feature(self, features[i], sections);
    put64(out, data_at + records->len + 16 * G_N_ELEMENTS(features) + start);
    put64(out, sections->len - start);
  }
  put(out, get_text(sections));
  return g_byte_array_free_to_bytes(out);
}

GBytes *
ember_test_perf_to_pipe(EmberTestPerf *self)
{
  g_autoptr(GByteArray) body = g_byte_array_new();
  GByteArray *out = g_byte_array_new();
  guint32 size[2] = {self->formats->len / 8 * 8 + 8};

  put(out, ember_text("PERFILE2"));
  put64(out, 16);
  for (guint i = 0; i < self->attrs->len; i++) {
    put(g_byte_array_set_size(body, 0),
        BYTES(g_array_index(self->attrs, struct perf_event_attr, i)));
    put64(body, FIRST_ID + i);
    put_record(out, 64, 0, get_text(body));
  }
  for (gsize i = 2; i < G_N_ELEMENTS(features); i++) {
    put64(g_byte_array_set_size(body, 0), features[i]);
    put_feature(self, features[i], body);
    put_record(out, 80, 0, get_text(body));
  }
  put_record(out, 66, 0, BYTES(size));
  put_name(out, self->formats->str);
  put_records(self, out);
  put(out, get_text(self->build_ids));
  return g_byte_array_free_to_bytes(out);
}

/* Files and profiles */

const char *
ember_test_home_path(const char *name)
{
  g_autofree char *path = g_build_filename(g_get_home_dir(), name, NULL);

  return g_intern_string(path);
}

const char *
ember_test_save(const char *name, EmberText content)
{
  const char *path = ember_test_home_path(name);
  g_autofree char *folder = g_path_get_dirname(path);

  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  g_assert_true(g_file_set_contents_full(path, content.data, (gssize)content.length,
                                         G_FILE_SET_CONTENTS_NONE, 0700, NULL));
  return path;
}

EmberProfile *
ember_test_perf_load(EmberTestPerf *self, const EmberLoadOptions *options)
{
  g_autoptr(GBytes) bytes = ember_test_perf_to_file(self);
  g_autoptr(GFile) file =
      g_file_new_for_path(ember_test_save("recorded/perf.data", ember_test_bytes_text(bytes)));
  g_autoptr(GError) error = NULL;
  EmberProfile *profile = ember_load_file(file, options, NULL, &error);

  g_assert_no_error(error);
  g_assert_true(ember_profile_check(profile, NULL));
  ember_test_keep_seed(profile->format, ember_test_bytes_text(bytes));
  return profile;
}

void
ember_test_assert_noted(const EmberProfile *profile, const char *words)
{
  for (guint i = 0; i < profile->notes->len; i++) {
    if (strstr(profile->notes->pdata[i], words))
      return;
  }
  g_error("No note says “%s”.", words);
}

EmberSymbolGap
ember_test_get_gap(const EmberProfile *profile, const char *path)
{
  for (guint i = 0; i < profile->n_mappings; i++) {
    if (g_str_equal(profile->mappings[i].path, path))
      return profile->mappings[i].gap;
  }
  g_error("No mapping is of %s.", path);
}
