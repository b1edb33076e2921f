#include "app/record/ember-process.h"

#include "model/base/ember-text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#define KERNEL_THREAD_FLAG 0x00200000
#define LONGEST_COMMAND_LINE 4096

/* The fields of /proc/PID/stat, counted from the one after the name. */
enum {
  STATE,
  PARENT,
  FLAGS = 6,
  USER_TIME = 11,
  SYSTEM_TIME,
  N_THREADS = 17,
  START_TIME = 19
};

char *
ember_process_read(const EmberProcess *self, const char *name, gsize *length)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", self->pid, name);
  char *text = NULL;

  return g_file_get_contents(path, &text, length, NULL) ? g_steal_pointer(&text) : NULL;
}

gboolean
ember_process_find(pid_t pid, EmberProcess *process)
{
  *process = (EmberProcess){pid};
  g_autofree char *stat = ember_process_read(process, "stat", NULL);
  /* The name may hold brackets itself. */
  char *name = stat ? strchr(stat, '(') : NULL;
  char *end = name ? strrchr(name, ')') : NULL;
  if (!end || !end[1])
    return FALSE;

  g_auto(GStrv) fields = g_strsplit(end + 2, " ", -1);
  guint64 numbers[START_TIME + 1];
  if (g_strv_length(fields) < G_N_ELEMENTS(numbers))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
    numbers[i] = g_ascii_strtoull(fields[i], NULL, 10);
  *end = '\0';
  g_strlcpy(process->name, name + 1, sizeof process->name);
  process->parent = (pid_t)numbers[PARENT];
  process->start_time = numbers[START_TIME];
  process->cpu_ticks = numbers[USER_TIME] + numbers[SYSTEM_TIME];
  process->is_kernel = (numbers[FLAGS] & KERNEL_THREAD_FLAG) != 0;
  /* The state is that of the first thread, which others may outlive. */
  return !strchr("ZX", fields[STATE][0]) || numbers[N_THREADS] > 1;
}

gboolean
ember_process_is_alive(const EmberProcess *self)
{
  EmberProcess now;

  return ember_process_find(self->pid, &now) && now.start_time == self->start_time;
}

GArray *
ember_processes_list(void)
{
  GArray *processes = g_array_new(FALSE, FALSE, sizeof(EmberProcess));
  g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);

  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    EmberProcess process;
    guint64 pid;

    if (g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT, &pid, NULL) &&
        ember_process_find((pid_t)pid, &process))
      g_array_append_val(processes, process);
  }
  return processes;
}

GArray *
ember_processes_list_below(pid_t ancestor)
{
  g_autoptr(GArray) all = ember_processes_list();
  GArray *found = g_array_new(FALSE, FALSE, sizeof(EmberProcess));
  EmberProcess parent;

  ember_process_find(ancestor, &parent);
  for (guint next = 0;; parent = g_array_index(found, EmberProcess, next++)) {
    for (guint i = all->len; i-- > 0;) {
      const EmberProcess *process = &g_array_index(all, EmberProcess, i);

      /* One that is older belonged to an earlier owner of the pid. */
      if (process->parent == parent.pid && process->start_time >= parent.start_time) {
        g_array_append_val(found, *process);
        g_array_remove_index_fast(all, i);
      }
    }
    if (next == found->len)
      return found;
  }
}

guint64
ember_process_read_status(const EmberProcess *self, const char *key, guint base)
{
  g_autofree char *status = ember_process_read(self, "status", NULL);
  g_autofree char *heading = g_strconcat("\n", key, ":\t", NULL);
  char *line = status ? strstr(status, heading) : NULL;

  if (!line)
    return 0;
  *strchrnul(line + 1, '\n') = '\0';
  return g_ascii_strtoull(strrchr(line, '\t'), NULL, base);
}

uid_t
ember_process_get_user(const EmberProcess *self)
{
  return (uid_t)ember_process_read_status(self, "Uid", 10);
}

char *
ember_process_dup_executable(const EmberProcess *self)
{
  g_autofree char *link = g_strdup_printf("/proc/%d/exe", self->pid);
  char *path = g_file_read_link(link, NULL);

  /* As after an upgrade. */
  if (path && g_str_has_suffix(path, " (deleted)"))
    *strrchr(path, ' ') = '\0';
  return path;
}

char *
ember_process_dup_command_line(const EmberProcess *self)
{
  gsize length = 0;
  g_autofree char *words = ember_process_read(self, "cmdline", &length);

  length = MIN(length, LONGEST_COMMAND_LINE);
  for (gsize i = 0; i < length; i++)
    if (!words[i])
      words[i] = ' ';
  return ember_text_sanitize(length ? ember_text_trim((EmberText){words, length})
                                    : ember_text(self->name));
}

void
ember_process_signal(const EmberProcess *self, int number)
{
  g_autofree char *path = g_strdup_printf("/proc/%d", self->pid);
  /* The open folder stands for one process, whatever becomes of the pid. */
  int folder = open(path, O_DIRECTORY | O_CLOEXEC);

  if (folder < 0)
    return;
  if (ember_process_is_alive(self) &&
      syscall(SYS_pidfd_send_signal, folder, number, NULL, 0) != 0 && errno == ENOSYS)
    kill(self->pid, number);
  close(folder);
}
