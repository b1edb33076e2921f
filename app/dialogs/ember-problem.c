#include "app/dialogs/ember-problem.h"

#include "parsers/ember-format.h"
#include "parsers/loader/ember-loader.h"

#include <glib/gi18n.h>

#define LONGEST_CAUSE 280

static char *
name_formats(void)
{
  GString *names = g_string_new(_("These formats can be opened:"));

  for (const EmberFormat *const *format = ember_registry_list(); *format; format++)
    g_string_append_printf(names, "\n• %s", _((*format)->name));
  return g_string_free(names, FALSE);
}

char *
ember_problem_split(const char *message, char **details)
{
  g_autofree char *formats = ember_dup_supported_formats();
  g_autofree char *rest = NULL;
  g_autoptr(GString) cause = g_string_new(NULL);
  g_autofree char *valid = g_utf8_make_valid(message, -1);

  g_string_assign(cause, valid);
  if (g_string_replace(cause, formats, "", 0)) {
    rest = name_formats();
  } else if (g_utf8_strlen(valid, -1) > LONGEST_CAUSE) {
    gssize room = g_utf8_offset_to_pointer(valid, LONGEST_CAUSE) - valid;
    const char *stop = g_strrstr_len(valid, room, ". ");

    g_string_append(g_string_truncate(cause, stop ? stop - valid : room), stop ? "." : "…");
    rest = g_strdup(valid);
  }
  if (details)
    *details = g_steal_pointer(&rest);
  return g_strchomp(g_strdup(cause->str));
}

static GtkWidget *
make_text(const char *text, GtkJustification justification)
{
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  GtkWidget *label;

  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  label =
      g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                   "attributes", attributes, "justify", justification, "selectable", TRUE, NULL);
  /* The mouse can copy it, and Tab passes it by. */
  gtk_widget_set_focusable(label, FALSE);
  return label;
}

GtkWidget *
ember_problem_fold(const char *details)
{
  GtkWidget *scroller =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                   "min-content-height", 160, "child", make_text(details, GTK_JUSTIFY_LEFT), NULL);
  GtkWidget *expander = g_object_new(GTK_TYPE_EXPANDER, "label", _("_Details"), "use-underline",
                                     TRUE, "child", scroller, "halign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_set_size_request(scroller, 300, -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(expander), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Details"), -1);
  return expander;
}

/* Advice is a sentence after the cause. What a file looks like is part of the cause. */
static gboolean
has_advice(const char *cause, gboolean describes_file)
{
  g_auto(GStrv) sentences = g_regex_split_simple("(?<=\\.) |(?<=。)(?!$)", cause, 0, 0);

  return g_strv_length(sentences) > (describes_file ? 2U : 1U);
}

GtkWidget *
ember_problem_new(const char *message, const char *next_step)
{
  g_autofree char *formats = ember_dup_supported_formats();
  g_autofree char *details = NULL;
  g_autofree char *cause = ember_problem_split(message, &details);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 12);

  gtk_box_append(GTK_BOX(box), make_text(cause, GTK_JUSTIFY_CENTER));
  if (next_step && !has_advice(cause, strstr(message, formats) != NULL))
    gtk_box_append(GTK_BOX(box), make_text(next_step, GTK_JUSTIFY_CENTER));
  if (details)
    gtk_box_append(GTK_BOX(box), ember_problem_fold(details));
  return box;
}
