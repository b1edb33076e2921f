#include "parsers/adapters/ember-java.h"

#include "model/profile/ember-label-names.h"

const char *
ember_java_get_primitive(char code)
{
  static const char codes[] = "BCDFIJSZ";
  static const char *const names[] = {"byte", "char", "double", "float",
                                      "int",  "long", "short",  "boolean"};
  const char *found = code ? strchr(codes, code) : NULL;
  return found ? names[found - codes] : NULL;
}

char *
ember_java_dup_class_name(EmberText name)
{
  gsize dimensions = 0;

  while (dimensions < name.length && name.data[dimensions] == '[')
    dimensions++;
  name = ember_text_after(name, dimensions);
  if (dimensions && name.length == 1 && ember_java_get_primitive(name.data[0]))
    name = ember_text(ember_java_get_primitive(name.data[0]));
  else if (dimensions && ember_text_has_prefix(name, "L") && ember_text_has_suffix(name, ";"))
    name = (EmberText){name.data + 1, name.length - 2};

  GString *text = g_string_new_len(name.data, (gssize)name.length);
  while (dimensions-- > 0)
    g_string_append(text, "[]");
  return g_strdelimit(g_string_free(text, FALSE), "/", '.');
}

static gboolean
has_any_suffix(EmberText method, const char *const *endings)
{
  while (*endings && !ember_text_has_suffix(method, *endings))
    endings++;
  return *endings != NULL;
}

static gboolean
waits_for_input(EmberText method)
{
  static const char *const endings[] = {
      ".epollWait",
      ".epollWait0",
      "EPoll.wait",
      ".socketAccept",
      ".socketRead0",
      "KQueue.poll",
      ".kevent0",
      ".keventWait",
      "ch.Net.poll",
      "ch.Net.accept",
      "SocketDispatcher.read0",
      "Selector.poll0",
      "ArrayWrapper.poll0",
      "WatchService.poll",
      "Iocp.getQueuedCompletionStatus",
      NULL,
  };

  return has_any_suffix(method, endings) ||
         (ember_text_has_suffix(method, "accept0") && ember_text_find(method, "Socket"));
}

gboolean
ember_java_is_wait(EmberText method)
{
  static const char *const endings[] = {"Reference.waitForReferencePendingList",
                                        ".waitForProcessExit", ".waitForProcessExit0",
                                        ".takeVirtualThreadListToUnblock", NULL};

  return waits_for_input(method) || has_any_suffix(method, endings);
}

const char *
ember_java_get_runnable_state(EmberText method)
{
  static const char *const transfers[] = {
      "FileInputStream.readBytes",
      "FileInputStream.read0",
      "FileOutputStream.writeBytes",
      "RandomAccessFile.readBytes",
      "RandomAccessFile.readBytes0",
      "RandomAccessFile.writeBytes",
      "RandomAccessFile.writeBytes0",
      "FileDescriptor.sync",
      "FileDescriptor.sync0",
      ".socketWrite0",
      ".socketConnect",
      "ch.Net.connect0",
      "AddressImpl.lookupAllHostAddr",
      NULL,
  };
  gboolean is_channel = ember_text_has_prefix(method, "sun.nio.ch.") &&
                        ember_text_find(method, "Dispatcher") && ember_text_has_suffix(method, "0");

  if (is_channel || waits_for_input(method) || has_any_suffix(method, transfers))
    return EMBER_STATE_IO;
  return ember_java_is_wait(method) ? EMBER_STATE_WAITING : EMBER_STATE_RUNNING;
}
