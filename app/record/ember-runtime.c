#include "app/record/ember-runtime.h"

#include <stdio.h>
#include <string.h>

#define LONGEST_SCRIPT 65536
/* Wrappers of scripts that start wrappers may go round in a circle. */
#define MOST_STEPS 8

#define SHELLS "(ba|da|z|k)?sh"
/* These run the first of their arguments that is a program. */
#define WRAPPERS                                                                                   \
  "env|nice|nohup|time|timeout|taskset|stdbuf|ionice|chrt|numactl|setarch|xvfb-run|"               \
  "asdf|mise|pyenv|jenv|nodenv|volta|fnm|conda|mamba|micromamba|pixi"

/* Patterns, but for the library. */
static const struct {
  const char *interpreter;
  const char *launchers;
  const char *in_script; /* what else stands for it where a shell script starts a program */
  const char *library;
} runtimes[] = {
    [EMBER_RUNTIME_JAVA] = {"java",
                            "mvnw?|gradlew?|ant|sbt|javac|jshell|jbang|kotlin|scala|groovy|clojure|"
                            "clj|lein|jruby",
                            "_?(RUN)?JAVA(_?CMD|_EXE|_BIN)?|jenv", "/libjvm.so"},
    [EMBER_RUNTIME_PYTHON] = {"python[0-9.]*[dmtu]*", "uvx?|poetry|pipenv|pdm|hatch|pytest",
                              "PYTHON3?|pyenv", "/libpython"},
    [EMBER_RUNTIME_NODE] = {"node(js)?", "npm|npx|yarn|pnpm|corepack|tsx|ts-node", "NODE|nodenv",
                            "/libnode.so"},
};

static gboolean
is_named(const char *path, const char *names)
{
  g_autofree char *pattern = g_strdup_printf("(^|/)(%s)$", names);

  return path && g_regex_match_simple(pattern, path, G_REGEX_RAW, 0);
}

static EmberRuntime
judge_name(const char *path)
{
  for (EmberRuntime runtime = 1; runtime < G_N_ELEMENTS(runtimes); runtime++)
    if (is_named(path, runtimes[runtime].interpreter) ||
        is_named(path, runtimes[runtime].launchers))
      return runtime;
  return EMBER_RUNTIME_NATIVE;
}

/* What counts is what the script hands over to: an `exec`, or its last line. pip quotes its exec.
 */
static EmberRuntime
judge_shell_script(const char *text)
{
  for (EmberRuntime runtime = 1; runtime < G_N_ELEMENTS(runtimes); runtime++) {
    g_autofree char *program = g_strdup_printf(
        "(\\w+=\\S* +)*[\"']?(\\S*/|\\$\\{?)?(%s|%s|%s)\\}?[\"']?(?=\\s|\\z)",
        runtimes[runtime].interpreter, runtimes[runtime].launchers, runtimes[runtime].in_script);
    g_autofree char *pattern = g_strdup_printf(
        "(^|&&|;)[ \\t']*exec'? +%s|(^|&&|;)[ \\t]*%s[^\\n;&]*\\s*\\z", program, program);

    if (g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0))
      return runtime;
  }
  return EMBER_RUNTIME_NATIVE;
}

/* Empty for anything but a readable, regular file. */
static char *
read_start(const char *path)
{
  char *text = g_malloc0(LONGEST_SCRIPT + 1);
  FILE *file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;

  if (file) {
    text[fread(text, 1, LONGEST_SCRIPT, file)] = '\0';
    fclose(file);
  }
  return text;
}

static EmberRuntime
judge_shell(char **arguments, const char *folder)
{
  gboolean is_inline = FALSE;

  for (; *arguments && **arguments == '-'; arguments++)
    is_inline |= (*arguments)[1] != '-' && strchr(*arguments, 'c');
  if (!*arguments)
    return EMBER_RUNTIME_NATIVE;

  g_autofree char *path = g_canonicalize_filename(*arguments, folder);
  g_autofree char *text = is_inline ? g_strdup(*arguments) : read_start(path);
  return judge_shell_script(text);
}

char *
ember_find_program(const char *word, const char *folder)
{
  g_autofree char *current = g_get_current_dir();
  /* Not made canonical, as ".." after a link leads elsewhere. */
  g_autofree char *path = strchr(word, '/') && !g_path_is_absolute(word)
                              ? g_build_filename(folder ? folder : current, word, NULL)
                              : g_strdup(word);

  return g_find_program_in_path(path);
}

static GStrv
unwrap(char **arguments, const char *folder)
{
  for (; *arguments; arguments++) {
    g_autofree char *path = ember_find_program(*arguments, folder);

    if (!strchr(*arguments, '=') && (path || judge_name(*arguments)))
      return g_strdupv(arguments);
  }
  return NULL;
}

/* The command that a #! line stands for, or NULL. */
static GStrv
read_interpreter(const char *path)
{
  g_autofree char *text = read_start(path);

  if (!g_str_has_prefix(text, "#!"))
    return NULL;
  *strchrnul(text, '\n') = '\0';

  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(text + 2), G_REGEX_RAW, 0);
  g_strv_builder_addv(command, (const char **)words);
  g_strv_builder_add(command, path);
  return g_strv_builder_end(command);
}

EmberRuntime
ember_runtime_of_command(const char *const *command, const char *folder)
{
  g_auto(GStrv) words = g_strdupv((char **)command);

  for (int step = 0; step < MOST_STEPS && words && words[0]; step++) {
    g_auto(GStrv) outer = g_steal_pointer(&words);
    g_autofree char *path = ember_find_program(outer[0], folder);
    g_autofree char *target = path ? realpath(path, NULL) : NULL;
    /* A version manager's shim has the name, and a link such as `venv/bin/run` the target. */
    EmberRuntime runtime = judge_name(outer[0]) ? judge_name(outer[0]) : judge_name(target);

    if (runtime)
      return runtime;
    if (is_named(outer[0], SHELLS))
      return judge_shell(outer + 1, folder);
    words = is_named(outer[0], WRAPPERS) ? unwrap(outer + 1, folder) : read_interpreter(path);
  }
  return EMBER_RUNTIME_NATIVE;
}

EmberRuntime
ember_runtime_of_process(const EmberProcess *process)
{
  g_autofree char *executable = ember_process_dup_executable(process);
  g_autofree char *maps = ember_process_read(process, "maps", NULL);

  for (EmberRuntime runtime = 1; runtime < G_N_ELEMENTS(runtimes); runtime++)
    if (is_named(executable ? executable : process->name, runtimes[runtime].interpreter))
      return runtime;
  for (EmberRuntime runtime = 1; maps && runtime < G_N_ELEMENTS(runtimes); runtime++)
    if (strstr(maps, runtimes[runtime].library))
      return runtime;
  return EMBER_RUNTIME_NATIVE;
}
