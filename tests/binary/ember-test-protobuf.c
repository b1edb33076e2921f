#include "tests/binary/ember-test-protobuf.h"

#include "parsers/syntax/ember-protobuf-writer.h"

static guint
intern(GPtrArray *strings, const char *text)
{
  guint index = strings->len;

  if (!g_ptr_array_find_with_equal_func(strings, text, g_str_equal, &index))
    g_ptr_array_add(strings, g_strdup(text));
  return index;
}

GString *
ember_test_protobuf_write(const char *fields)
{
  g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
  GString *levels[8] = {g_string_new(NULL)};
  guint numbers[8] = {0}, depth = 0;

  intern(strings, "");
  for (char *at = (char *)fields; *(at += strspn(at, " "));) {
    if (*at == '}' || *at == ']') {
      g_assert(depth > 0);
      ember_protobuf_put_bytes(levels[depth - 1], numbers[depth], levels[depth]->str,
                               levels[depth]->len);
      g_string_free(levels[depth--], TRUE);
      at++;
      continue;
    }
    gint64 number = g_ascii_strtoll(at, &at, 0);
    char mark = *at++;
    if (mark == '{' || mark == '[') {
      levels[++depth] = g_string_new(NULL);
      numbers[depth] = number;
    } else if (mark == '<') {
      ember_protobuf_put_bytes(levels[depth], number, at, strcspn(at, ">"));
      at += strcspn(at, ">") + 1;
    } else if (mark == '$') {
      for (guint i = 0; i < strings->len; i++)
        ember_protobuf_put_bytes(levels[depth], number, strings->pdata[i],
                                 strlen(strings->pdata[i]));
    } else if (mark == ' ') {
      ember_protobuf_put_varint(levels[depth], number);
    } else {
      g_autofree char *text = *at == '\'' ? g_strndup(at + 1, strcspn(at + 1, "'")) : NULL;
      ember_protobuf_put_varint(levels[depth], number << 3);
      ember_protobuf_put_varint(levels[depth],
                                text ? intern(strings, text) : g_ascii_strtoll(at, &at, 0));
      at += text ? strlen(text) + 2 : 0;
    }
  }
  return levels[0];
}
